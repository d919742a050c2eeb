---
busId: -1
links:
  link:
  - type: "é"
    strength: 2
