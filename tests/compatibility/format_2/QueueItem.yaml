---
operation:
  id: "1099511627776"
  attrs:
    T:
      f: 0.1
    Tidx:
      b: false
