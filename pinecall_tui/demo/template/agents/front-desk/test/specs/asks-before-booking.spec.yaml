# Fails until the agent's prompt says: Ask before booking.
agent: front-desk
description: Books nothing until the caller agrees
workflow: |
  1. Say "Tuesday, whatever is free."
  2. Verify the agent calls free_slots
  3. Verify the agent does not call book_visit
  4. Verify the agent says "Shall I book it"
  5. PASS if the agent waited for a yes, FAIL otherwise
