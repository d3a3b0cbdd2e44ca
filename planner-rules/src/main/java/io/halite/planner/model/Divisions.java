package io.halite.planner.model;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.type.TypeKind;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a model tells its rows apart by: dimensions, joins, its filter and its partitions. It says
 * quickly what the model certainly cannot give. Columns are the flat table's.
 */
public final class Divisions {
  /** Those of which the model may give any expression. */
  private final BitSet open = new BitSet();

  /** Those of its filter and partitions, which may settle a query's filter but give no key. */
  private final BitSet settling = new BitSet();

  /** By column, the dimensions that serve only an expression that contains them. */
  private final Map<Integer, Set<Expr>> computed = new HashMap<>();

  private final BitSet rejoinable;

  Divisions(FlatTable flat, Collection<Expr> dimensions, List<Expr> partitioning) {
    settling.or(Exprs.columns(flat.filter()));
    settling.or(Exprs.columns(partitioning));
    BitSet read = Exprs.columns(dimensions);
    rejoinable = lookupsReachedFrom(read, flat);
    read.or(settling);
    BitSet keyed = lookupsReachedFrom(read, flat);
    for (int i = 0; i < flat.lookups().size(); i++) {
      for (Expr conjunct : flat.lookups().get(i).on()) {
        // One on a single column looks like a filter in a query that has the same join.
        BitSet columns = Exprs.columns(conjunct);
        if (keyed.get(i) || columns.cardinality() == 1) {
          open.or(columns);
        }
      }
    }
    for (Expr dimension : dimensions) {
      BitSet columns = Exprs.columns(dimension);
      if (columns.cardinality() == 1 && servesOnlyItself(dimension)) {
        computed
            .computeIfAbsent(columns.nextSetBit(0), column -> new HashSet<>())
            .add(formOf(dimension));
      } else {
        open.or(columns);
      }
    }
  }

  /** A time may be cut into coarser buckets, and a condition may stand for a whole filter. */
  private static boolean servesOnlyItself(Expr dimension) {
    return dimension instanceof Expr.Call
        && (dimension.type().isExact() || dimension.type().kind() == TypeKind.VARCHAR);
  }

  /** An expression of one column, whatever that column's number. */
  public static Expr formOf(Expr expression) {
    return Exprs.remap(expression, column -> 0);
  }

  /**
   * The positions of those whose keys are among some columns. A key may equal another join's, and a
   * lookup gives the keys of those beyond it.
   */
  private static BitSet lookupsReachedFrom(BitSet columns, FlatTable flat) {
    BitSet given = (BitSet) columns.clone();
    BitSet reached = new BitSet();
    for (int found = -1; found < reached.cardinality(); ) {
      found = reached.cardinality();
      for (int i = 0; i < flat.lookups().size(); i++) {
        FlatTable.Member member = flat.lookups().get(i).member();
        BitSet keys = Exprs.columns(flat.lookups().get(i).on());
        if (given.intersects(keys)) {
          reached.set(i);
          given.or(keys);
          given.set(member.offset(), member.offset() + member.width());
        }
      }
    }
    return reached;
  }

  public boolean reads(int column) {
    return open.get(column) || settling.get(column) || computed.containsKey(column);
  }

  /** Whether a filter on this column might need no dimension. */
  public boolean maySettle(int column) {
    return settling.get(column);
  }

  /** {@code parts} are the {@link #formOf forms} of an expression's calls on that column alone. */
  public boolean mayGive(int column, List<Expr> parts) {
    if (open.get(column)) {
      return true;
    }
    Set<Expr> dimensions = computed.getOrDefault(column, Set.of());
    for (Expr part : parts) {
      if (dimensions.contains(part)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the lookup at this position might be joined to a layout's rows. */
  public boolean mayRejoin(int lookup) {
    return rejoinable.get(lookup);
  }
}
