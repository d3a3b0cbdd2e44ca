package io.halite.engine.exec;

import io.halite.engine.join.KeySet;

/** A hint from a join above: it will drop every row whose value in this column is not a key. */
record PushedKeys(int column, KeySet keys) {
  PushedKeys at(int otherColumn) {
    return new PushedKeys(otherColumn, keys);
  }
}
