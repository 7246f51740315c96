"""Michael Nielsen's way: lists of any length, one example at a time, the quadratic cost."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoid_prime(z):
    return sigmoid(z) * (1 - sigmoid(z))


def solve(X, labels, theta, lmbda, eta):
    weights, biases = [each[:, 1:] for each in theta], [each[:, :1] for each in theta]
    m = len(X)
    nabla_w = [np.zeros(w.shape) for w in weights]
    nabla_b = [np.zeros(b.shape) for b in biases]

    for x, label in zip(X, labels, strict=True):
        y = np.eye(len(biases[-1]))[:, [label - 1]]
        activations, zs = [x.reshape(-1, 1)], []
        for w, b in zip(weights, biases, strict=True):
            zs.append(w @ activations[-1] + b)
            activations.append(sigmoid(zs[-1]))

        delta = (activations[-1] - y) * sigmoid_prime(zs[-1])
        for k in range(1, len(weights) + 1):
            if k > 1:
                delta = (weights[-k + 1].T @ delta) * sigmoid_prime(zs[-k])
            nabla_b[-k] += delta
            nabla_w[-k] += delta @ activations[-k - 1].T

    nabla_w = [nw / m + lmbda / m * w for nw, w in zip(nabla_w, weights, strict=True)]
    nabla_b = [nb / m for nb in nabla_b]
    return locals()
