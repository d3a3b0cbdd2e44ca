package io.halite.engine.expr;

import io.halite.type.DataType;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A typed scalar expression. It depends on nothing ambient: a time zone is a literal argument, and
 * the current time a parameter. So equal expressions give equal values, and matching relies on it.
 */
public sealed interface Expr extends Serializable {
  DataType type();

  /** A column of the input, by position. */
  record ColumnRef(int index, DataType type) implements Expr {
    // Planning compares expressions all the time, and a record's own two methods go through method
    // handles, which are slow until the last tier has compiled them.
    @Override
    public boolean equals(Object other) {
      return other instanceof ColumnRef column && index == column.index && type.equals(column.type);
    }

    @Override
    public int hashCode() {
      return index * 31 + type.hashCode();
    }
  }

  /** A boxed value, in the form that {@link io.halite.type.TypeKind} gives. */
  record Literal(@Nullable Object value, DataType type) implements Expr {
    @Override
    public boolean equals(Object other) {
      return other instanceof Literal literal
          && Objects.equals(value, literal.value)
          && type.equals(literal.type);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(value) * 31 + type.hashCode();
    }
  }

  /** A value that is fixed for one run of a plan. It becomes a literal before the plan runs. */
  record Parameter(int index, DataType type) implements Expr {
    /** The index of the TIMESTAMP WITH TIME ZONE at which the statement started. */
    public static final int NOW = -1;
  }

  /** A function of arguments that already have the types it needs. */
  record Call(ScalarFunction function, List<Expr> arguments, DataType type) implements Expr {
    public Call {
      arguments = List.copyOf(arguments);
    }

    public Expr argument(int index) {
      return arguments.get(index);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Call call
          && function.equals(call.function)
          && arguments.equals(call.arguments)
          && type.equals(call.type);
    }

    @Override
    public int hashCode() {
      return (function.hashCode() * 31 + arguments.hashCode()) * 31 + type.hashCode();
    }
  }
}
