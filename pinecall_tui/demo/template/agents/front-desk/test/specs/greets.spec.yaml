agent: front-desk
description: Names the clinic and offers a visit
workflow: |
  1. Verify the agent says "Maple Clinic"
  2. Say "Good morning."
  3. Verify the agent says "Which day"
  4. Verify the agent does not call book_visit
  5. PASS if every check held, FAIL otherwise
