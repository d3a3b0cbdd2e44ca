package io.halite.engine.expr.kernel;

import io.halite.engine.vector.ConstantVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Prepares a kernel from the arguments {@code from} up to {@code to}, such as a pattern or a zone,
 * and runs it on the others. Settings that vary are taken a row at a time.
 */
public final class PreparedKernel implements Kernel {
  private static final int MOST_KEPT = 256;

  private final DataType type;
  private final int from;
  private final int to;
  private final Function<List<Object>, Kernel> preparation;
  private final Map<List<Object>, Kernel> prepared = new HashMap<>();

  public PreparedKernel(
      DataType type, int from, int to, Function<List<Object>, Kernel> preparation) {
    this.type = type;
    this.from = from;
    this.to = to;
    this.preparation = preparation;
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    boolean constant = true;
    for (int i = from; i < to; i++) {
      constant &= arguments[i] instanceof ConstantVector;
    }
    if (constant && hasValueRow(arguments, size)) {
      return run(arguments, size);
    }
    VectorBuilder results = new VectorBuilder(type, size);
    Vector[] single = new Vector[arguments.length];
    for (int row = 0; row < size; row++) {
      if (hasNull(arguments, row)) {
        results.add(null);
        continue;
      }
      for (int i = 0; i < single.length; i++) {
        single[i] = arguments[i].gather(new int[] {row}, 1).flatten();
      }
      results.addAll(run(single, 1));
    }
    return results.build();
  }

  /** A bad setting is an error only on a row that has no NULL, wherever batches happen to end. */
  private static boolean hasValueRow(Vector[] arguments, int size) {
    for (int row = 0; row < size; row++) {
      if (!hasNull(arguments, row)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasNull(Vector[] arguments, int row) {
    for (Vector argument : arguments) {
      if (argument.isNull(row)) {
        return true;
      }
    }
    return false;
  }

  private Vector run(Vector[] arguments, int size) {
    List<Object> settings = new ArrayList<>(to - from);
    Vector[] others = new Vector[arguments.length - (to - from)];
    for (int i = 0; i < arguments.length; i++) {
      if (i >= from && i < to) {
        settings.add(arguments[i].get(0));
      } else {
        others[i - settings.size()] = arguments[i];
      }
    }
    if (prepared.size() > MOST_KEPT) {
      prepared.clear();
    }
    return prepared.computeIfAbsent(settings, preparation).apply(others, size);
  }
}
