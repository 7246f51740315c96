% A yes-or-no network with W and b, and an example in each column.
m = rows(X);
W1 = Theta1(:, 2:end);  b1 = Theta1(:, 1);
W2 = Theta2(:, 2:end);  b2 = Theta2(:, 1);
Y = y';

Z1 = W1 * X' + b1;
A1 = sigmoid(Z1);
Z2 = W2 * A1 + b2;
A2 = sigmoid(Z2);
J = -sum(sum(Y .* log(A2) + (1 - Y) .* log(1 - A2))) / m;
J += lambda / (2 * m) * (sumsq(W1(:)) + sumsq(W2(:)));

dZ2 = A2 - Y;
dW2 = (dZ2 * A1' + lambda * W2) / m;
db2 = sum(dZ2, 2) / m;
dZ1 = (W2' * dZ2) .* A1 .* (1 - A1);
dW1 = (dZ1 * X + lambda * W1) / m;
db1 = sum(dZ1, 2) / m;
