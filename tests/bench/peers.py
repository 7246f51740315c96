"""Other ways to train a lesson's network, for tests.bench.engines. Each makes an epoch's function.

All but scikit-learn, which has only the log loss, start from the lesson's weights and use its cost.
"""

import warnings
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import torch
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits


def arrays(lesson, count, dtype=np.float32):
    X, y = lesson.data.training().select(np.arange(count))
    Y = np.eye(lesson.data.outputs)[y[:, 0].astype(int)] if lesson.data.classes else y
    return X.astype(dtype), Y.astype(dtype)


def plain_loop(lesson, count):
    """One example at a time in float64, as a learner would write it."""
    X, Y = arrays(lesson, count, np.float64)
    weights = [each[:, 1:].copy() for each in lesson.start_theta()]
    biases = [each[:, 0].copy() for each in lesson.start_theta()]
    m, eta = lesson.batch_size, lesson.settings["eta"]

    def epoch(order):
        for start in range(0, count, m):
            rows = order[start : start + m]
            sums_w, sums_b = ([np.zeros_like(one) for one in each] for each in (weights, biases))
            for row in rows:
                a = [X[row]]
                for W, b in zip(weights, biases, strict=True):
                    a.append(1 / (1 + np.exp(-(W @ a[-1] + b))))
                delta = (a[-1] - Y[row]) * a[-1] * (1 - a[-1])
                for layer in reversed(range(len(weights))):
                    sums_w[layer] += np.outer(delta, a[layer])
                    sums_b[layer] += delta
                    if layer:
                        delta = (weights[layer].T @ delta) * a[layer] * (1 - a[layer])
            for own, total in zip(weights + biases, sums_w + sums_b, strict=True):
                own -= eta / len(rows) * total
        return weights[-1]

    return epoch


def scikit_learn(lesson, count, threads):
    X, Y = arrays(lesson, count)
    labels = Y.argmax(axis=1) if lesson.data.classes else Y[:, 0]
    model = MLPClassifier(
        lesson.network.sizes[1:-1],
        activation="logistic",
        solver="sgd",
        alpha=0,
        momentum=0,
        batch_size=lesson.batch_size,
        learning_rate_init=0.1,
    )
    classes = np.unique(labels)

    def epoch(order):
        with threadpool_limits(threads), warnings.catch_warnings(action="ignore"):
            model.partial_fit(X, labels, classes=classes)

    return epoch


def pytorch(lesson, count, threads):
    X, Y = map(torch.from_numpy, arrays(lesson, count))
    linears = [torch.nn.Linear(*pair) for pair in pairwise(lesson.network.sizes)]
    for layer, theta in zip(linears, lesson.start_theta(), strict=True):
        layer.weight.data = torch.tensor(theta[:, 1:], dtype=torch.float32)
        layer.bias.data = torch.tensor(theta[:, 0], dtype=torch.float32)
    model = torch.nn.Sequential(*(part for each in linears for part in (each, torch.nn.Sigmoid())))
    optimiser = torch.optim.SGD(model.parameters(), lesson.settings["eta"])

    def epoch(order):
        torch.set_num_threads(threads)
        for rows in torch.from_numpy(order).split(lesson.batch_size):
            optimiser.zero_grad()
            loss = torch.nn.functional.mse_loss(model(X[rows]), Y[rows], reduction="sum")
            (loss / (2 * len(rows))).backward()
            optimiser.step()
        return linears[-1].weight.detach().numpy()

    return epoch


def jax_scan(lesson, count):
    X, Y = map(jnp.asarray, arrays(lesson, count))
    theta = [each.astype(np.float32) for each in lesson.start_theta()]
    state = [[(jnp.asarray(each[:, 1:].T), jnp.asarray(each[:, 0])) for each in theta]]
    m, eta = lesson.batch_size, lesson.settings["eta"]

    def cost(layers, a, Y):
        for W, b in layers:
            a = jax.nn.sigmoid(a @ W + b)
        return jnp.square(a - Y).sum() / (2 * len(Y))

    @jax.jit
    def run(layers, order, X, Y):
        def step(layers, rows):
            gradients = jax.grad(cost)(layers, X[rows], Y[rows])
            return jax.tree.map(lambda own, slope: own - eta * slope, layers, gradients), None

        whole = count - count % m
        layers, _ = jax.lax.scan(step, layers, order[:whole].reshape(-1, m))
        return step(layers, order[whole:])[0] if whole < count else layers

    def epoch(order):
        state[0] = jax.block_until_ready(run(state[0], order, X, Y))
        return np.asarray(state[0][-1][0]).T

    return epoch
