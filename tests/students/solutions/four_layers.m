% Two hidden layers, written out, so that a mistake can be made in just one.
m = rows(X);
Y = double((1:rows(Theta3))' == y');

a1 = [ones(1, m); X'];
z2 = Theta1 * a1;
a2 = [ones(1, m); sigmoid(z2)];
z3 = Theta2 * a2;
a3 = [ones(1, m); sigmoid(z3)];
z4 = Theta3 * a3;
h = sigmoid(z4);

d4 = h - Y;
d3 = (Theta3(:, 2:end)' * d4) .* sigmoidGradient(z3);
d2 = (Theta2(:, 2:end)' * d3) .* sigmoidGradient(z2);
Theta3_grad = (d4 * a3' + lambda * [0 * Theta3(:, 1), Theta3(:, 2:end)]) / m;
Theta2_grad = (d3 * a2' + lambda * [0 * Theta2(:, 1), Theta2(:, 2:end)]) / m;
Theta1_grad = (d2 * a1' + lambda * [0 * Theta1(:, 1), Theta1(:, 2:end)]) / m;
