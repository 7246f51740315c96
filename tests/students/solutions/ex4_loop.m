% Andrew Ng's exercise 4 as its handout suggests: a loop over the examples.
m = size(X, 1);
num_labels = size(Theta2, 1);
J = 0;
Delta_1 = zeros(size(Theta1));
Delta_2 = zeros(size(Theta2));

for t = 1:m
  a_1 = [1; X(t, :)'];
  z_2 = Theta1 * a_1;
  a_2 = [1; sigmoid(z_2)];
  z_3 = Theta2 * a_2;
  a_3 = sigmoid(z_3);
  yk = (1:num_labels)' == y(t);
  J += sum(-yk .* log(a_3) - (1 - yk) .* log(1 - a_3)) / m;

  delta_3 = a_3 - yk;
  delta_2 = (Theta2' * delta_3) .* sigmoidGradient([1; z_2]);
  delta_2 = delta_2(2:end);
  Delta_1 = Delta_1 + delta_2 * a_1';
  Delta_2 = Delta_2 + delta_3 * a_2';
end

J += lambda / (2 * m) * (sumsq(Theta1(:, 2:end)(:)) + sumsq(Theta2(:, 2:end)(:)));
Theta1_grad = Delta_1 / m + lambda / m * [zeros(rows(Theta1), 1) Theta1(:, 2:end)];
Theta2_grad = Delta_2 / m + lambda / m * [zeros(rows(Theta2), 1) Theta2(:, 2:end)];
