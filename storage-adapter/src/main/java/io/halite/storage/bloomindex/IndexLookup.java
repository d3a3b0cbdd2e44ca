package io.halite.storage.bloomindex;

import com.google.common.primitives.UnsignedLongs;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.expr.ValueSet;
import io.halite.segment.BloomIndex;
import io.halite.storage.bloom.Hasher;
import io.halite.storage.bloom.Points;
import io.halite.storage.file.SourceFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One scan's filter as questions to Bloom indexes, which it puts for one file after another. */
public final class IndexLookup implements AutoCloseable {
  /**
   * What the indexes say of one file.
   *
   * @param excluded its row groups that have no wanted row; any file but Parquet counts as one
   * @param rowGroups how many it has, or zero if no index can tell
   * @param pending whether some index has yet to see this version of it
   */
  public record Verdict(BitSet excluded, int rowGroups, boolean pending) {
    public boolean excludesFile() {
      return rowGroups > 0 && excluded.cardinality() == rowGroups;
    }
  }

  /** An index, and what it has for the file in hand. */
  private static final class Asked {
    BloomIndexes.@Nullable Entry entry;
  }

  private final IndexedColumns indexes;
  private final FilterReader reader;
  private final Hasher hasher = new Hasher();
  private final IdentityHashMap<BloomIndex, Asked> asked = new IdentityHashMap<>(2);

  /** Each is false only for a row group, of the file in hand, that has no wanted row. */
  private final List<IntPredicate> tests = new ArrayList<>();

  private IndexLookup(IndexedColumns indexes) {
    this.indexes = indexes;
    reader = new FilterReader(indexes.store);
  }

  static @Nullable IndexLookup of(
      IndexedColumns indexes, Map<Integer, ValueSet> constraints, List<Expr> conjuncts) {
    IndexLookup lookup = new IndexLookup(indexes);
    lookup.addTests(constraints, lookup.tests);
    for (Expr conjunct : conjuncts) {
      // A row on which the OR would fail must be read, even if the OR cannot be true there.
      if (Exprs.isCall(conjunct, Logic.OR) && !Exprs.canFail(conjunct)) {
        lookup.addTests(conjunct, lookup.tests);
      }
    }
    return lookup.tests.isEmpty() ? null : lookup;
  }

  public List<String> indexNames() {
    return asked.keySet().stream().map(BloomIndex::name).sorted().toList();
  }

  public Verdict ask(SourceFile file) {
    int rowGroups = 0;
    boolean pending = false;
    for (Map.Entry<BloomIndex, Asked> index : asked.entrySet()) {
      BloomIndexes.Entry entry = indexes.store.find(index.getKey(), file);
      index.getValue().entry = entry;
      pending |= entry == null;
      rowGroups = Math.max(rowGroups, entry == null ? 0 : entry.filters().size());
    }
    BitSet excluded = new BitSet(rowGroups);
    for (int group = 0; group < rowGroups; group++) {
      excluded.set(group, !passesAll(tests, group));
    }
    return new Verdict(excluded, rowGroups, pending);
  }

  @Override
  public void close() {
    reader.close();
  }

  /** Adds tests that a row group must pass for the condition to be true in it. */
  private void addTests(Expr condition, List<IntPredicate> all) {
    if (Exprs.isCall(condition, Logic.AND)) {
      ((Expr.Call) condition).arguments().forEach(part -> addTests(part, all));
    } else if (!Exprs.isCall(condition, Logic.OR) || Constraints.of(condition) != null) {
      addTests(Constraints.byColumn(List.of(condition)), all);
    } else {
      List<Asked> before = List.copyOf(asked.values());
      List<List<IntPredicate>> alternatives = new ArrayList<>();
      for (Expr part : ((Expr.Call) condition).arguments()) {
        List<IntPredicate> alternative = new ArrayList<>();
        addTests(part, alternative);
        if (alternative.isEmpty()) {
          asked.values().retainAll(before);
          return;
        }
        alternatives.add(alternative);
      }
      all.add(group -> passesAny(alternatives, group));
    }
  }

  private void addTests(Map<Integer, ValueSet> constraints, List<IntPredicate> all) {
    constraints.forEach(
        (column, wanted) -> {
          BloomIndex index = indexes.on(column);
          List<Object> points = index == null ? null : Points.of(wanted, indexes.maxPoints(column));
          if (index != null && points != null) {
            long[] hashes = points.stream().mapToLong(hasher::ofValue).toArray();
            UnsignedLongs.sort(hashes);
            Asked state = asked.computeIfAbsent(index, first -> new Asked());
            all.add(group -> mayHold(state.entry, group, hashes, wanted.hasNull()));
          }
        });
  }

  private boolean mayHold(
      BloomIndexes.@Nullable Entry entry, int group, long[] hashes, boolean wantsNull) {
    if (entry == null || entry.filters().isEmpty()) {
      return true;
    }
    BloomIndex.Filter filter = entry.filters().get(group);
    return (wantsNull && filter.nulls()) || reader.mayHoldAny(entry.file(), filter, hashes);
  }

  private static boolean passesAll(List<IntPredicate> tests, int group) {
    for (IntPredicate test : tests) {
      if (!test.test(group)) {
        return false;
      }
    }
    return true;
  }

  private static boolean passesAny(List<List<IntPredicate>> alternatives, int group) {
    for (List<IntPredicate> alternative : alternatives) {
      if (passesAll(alternative, group)) {
        return true;
      }
    }
    return false;
  }
}
