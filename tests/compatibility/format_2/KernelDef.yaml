---
op: MatMul
constraint:
- name: T
  allowedValues:
    list:
      type:
      - DT_HALF
