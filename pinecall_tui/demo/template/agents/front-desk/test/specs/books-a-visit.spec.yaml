agent: front-desk
description: Offers a free time and books it after a yes
timeout: 45s
workflow: |
  1. Say "Anything on Thursday?"
  2. Verify the agent calls free_slots
  3. Verify the agent says "15:00"
  4. Say "Yes, please."
  5. Verify the agent calls book_visit
  6. PASS if the visit was booked, FAIL otherwise
