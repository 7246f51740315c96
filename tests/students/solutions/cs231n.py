"""CS231n's case study: X @ W, ReLU, softmax, and 1/m already in the output's error."""

import numpy as np


def solve(X, y, theta, lam, step_size):
    (W1, b1), (W2, b2) = [(each[:, 1:].T, each[:, 0]) for each in theta]
    y = y - 1
    N = len(X)
    reg = lam / N

    hidden_layer = np.maximum(0, X @ W1 + b1)
    scores = hidden_layer @ W2 + b2
    probs = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    data_loss = -np.log(probs[range(N), y]).mean()
    loss = data_loss + 0.5 * reg * (np.sum(W1 * W1) + np.sum(W2 * W2))

    dscores = probs.copy()
    dscores[range(N), y] -= 1
    dscores /= N
    dW2 = hidden_layer.T @ dscores + reg * W2
    db2 = dscores.sum(axis=0)
    dhidden = dscores @ W2.T
    dhidden[hidden_layer <= 0] = 0
    dW1 = X.T @ dhidden + reg * W1
    db1 = dhidden.sum(axis=0)
    return locals()
