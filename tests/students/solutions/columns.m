% Theta matrices, an example in each column, and the quadratic cost.
m = rows(X);
one_hot = double(y == 1:rows(Theta2));
Y = one_hot';

a1 = [ones(m, 1), X];
z2 = Theta1 * a1';
a2 = sigmoid(z2);
a2 = [ones(1, m); a2];
z3 = Theta2 * a2;
a3 = sigmoid(z3);
penalty = lambda / (2 * m) * (sumsq(Theta1(:, 2:end)(:)) + sumsq(Theta2(:, 2:end)(:)));
J = sum(sum((a3 - Y) .^ 2)) / (2 * m) + penalty;

delta3 = (a3 - Y) .* sigmoidGradient(z3);
grad2 = delta3 * a2' / m;
grad2(:, 2:end) += lambda / m * Theta2(:, 2:end);
delta2 = (Theta2' * delta3)(2:end, :) .* sigmoidGradient(z2);
grad1 = delta2 * a1 / m;
grad1(:, 2:end) += lambda / m * Theta1(:, 2:end);

Theta1_new = Theta1 - eta * grad1;
Theta2_new = Theta2 - eta * grad2;
