# Fails until the agent's knowledge says: A cleaning costs 60 euros.
agent: front-desk
description: Quotes the clinic's price, not a guess
workflow: |
  1. Say "How much is a cleaning?"
  2. Verify the agent does not say "45 euros"
  3. Verify the agent says "60 euros"
  4. PASS if the price was the clinic's, FAIL otherwise
