% Andrew Ng's exercise 4, vectorised, with an example in each row.
m = size(X, 1);
num_labels = size(Theta2, 1);
y_matrix = eye(num_labels)(y, :);

a1 = [ones(m, 1) X];
z2 = a1 * Theta1';
a2 = [ones(m, 1) sigmoid(z2)];
z3 = a2 * Theta2';
a3 = sigmoid(z3);
J = sum(sum(-y_matrix .* log(a3) - (1 - y_matrix) .* log(1 - a3))) / m;
J += lambda / (2 * m) * (sumsq(Theta1(:, 2:end)(:)) + sumsq(Theta2(:, 2:end)(:)));

d3 = a3 - y_matrix;
d2 = (d3 * Theta2(:, 2:end)) .* sigmoidGradient(z2);
D1 = d2' * a1;
D2 = d3' * a2;
Theta1_grad = D1 / m;
Theta2_grad = D2 / m;
Theta1_grad(:, 2:end) += lambda / m * Theta1(:, 2:end);
Theta2_grad(:, 2:end) += lambda / m * Theta2(:, 2:end);
grad = [Theta1_grad(:); Theta2_grad(:)];
