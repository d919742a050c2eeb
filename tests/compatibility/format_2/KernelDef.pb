
MatMul

T
2