package io.halite.storage.kept;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.plan.TabletSource;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Estimates;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.scan.TableStatistics.ColumnStatistics;
import io.halite.table.ExternalTable;
import io.halite.table.RowSpan;
import io.halite.table.TableName;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of a kept table's files, each read from its {@link Origin}. As in any table's source, the
 * last column is each row's file.
 */
public final class KeptSource implements TabletSource {
  private static final long serialVersionUID = 1;

  private final TableName name;
  private final List<DataType> types;
  private final List<Stretch> stretches;

  /** Files that are read alike. See {@link WindowedSplit}. */
  private record Stretch(Source source, int[] columns, List<Window> windows)
      implements Serializable {
    Map<Integer, ValueSet> inner(Map<Integer, ValueSet> constraints) {
      Map<Integer, ValueSet> inner = new HashMap<>();
      constraints.forEach((column, values) -> inner.put(columns[column], values));
      inner.remove(-1);
      windows.forEach(w -> inner.merge(w.column(), w.values(), ValueSet::intersect));
      return inner;
    }

    List<Integer> read(List<Integer> wanted) {
      return Stream.concat(
              wanted.stream().map(column -> columns[column]), windows.stream().map(Window::column))
          .filter(column -> column >= 0)
          .distinct()
          .sorted()
          .toList();
    }
  }

  private KeptSource(TableName name, List<DataType> types, List<Stretch> stretches) {
    this.name = name;
    this.types = types;
    this.stretches = stretches;
  }

  /** {@code ordinary} reads the files of a table that is not kept. */
  public static Source of(
      ExternalTable table,
      List<SourceFile> files,
      BiFunction<ExternalTable, List<SourceFile>, Source> ordinary) {
    List<Stretch> stretches = new ArrayList<>();
    for (int start = 0, end; start < files.size(); start = end) {
      Origin first = Origin.of(files.get(start));
      end = start + 1;
      while (end < files.size() && isReadAlike(first, Origin.of(files.get(end)))) {
        end++;
      }
      List<SourceFile> alike =
          files.subList(start, end).stream().map(SourceFile::underlying).toList();
      stretches.add(
          new Stretch(
              ordinary.apply(first.table(), alike),
              columns(table, first.table()),
              first.windows()));
    }
    List<DataType> types =
        Stream.concat(table.columns().stream().map(Column::type), Stream.of(DataType.VARCHAR))
            .toList();
    return new KeptSource(table.name(), types, stretches);
  }

  /** A file's bounds hold for any of its rows. {@code ordinary} is as in {@link #of}. */
  public static TableStatistics statistics(
      ExternalTable table,
      List<SourceFile> files,
      BiFunction<ExternalTable, List<SourceFile>, TableStatistics> ordinary) {
    ColumnStatistics absent = new ColumnStatistics(new Bounds(null, null, true, false), 1);
    List<TableStatistics> parts = new ArrayList<>();
    for (SourceFile file : files) {
      Origin origin = Origin.of(file);
      TableStatistics whole = ordinary.apply(origin.table(), List.of(origin.file()));
      RowSpan span = RowSpan.of(file.version());
      parts.add(
          new TableStatistics(
              span == null ? whole.rows() : span.rows(),
              Arrays.stream(columns(table, origin.table()))
                  .mapToObj(column -> column < 0 ? absent : whole.columns().get(column))
                  .toList()));
    }
    return Estimates.combine(parts, table.columns().size() + 1);
  }

  @Override
  public List<DataType> types() {
    return types;
  }

  @Override
  public @Nullable Source narrow(List<Member> members) {
    List<Stretch> narrowed = new ArrayList<>();
    for (Stretch stretch : stretches) {
      Stretch narrow = narrow(stretch, members);
      if (narrow == null) {
        return null;
      }
      narrowed.add(narrow);
    }
    return new KeptSource(name, members.stream().map(Member::type).toList(), narrowed);
  }

  private static @Nullable Stretch narrow(Stretch stretch, List<Member> members) {
    List<@Nullable Member> wanted = new ArrayList<>();
    for (Member member : members) {
      int column = stretch.columns[member.column()];
      wanted.add(column < 0 ? null : new Member(column, member.fields(), member.type()));
    }
    List<Member> tested =
        stretch.windows.stream()
            .map(w -> new Member(w.column(), List.of(), stretch.source.types().get(w.column())))
            .toList();
    List<Member> all =
        Stream.concat(wanted.stream().filter(Objects::nonNull), tested.stream())
            .distinct()
            .sorted(Comparator.comparingInt(Member::column))
            .toList();
    Source source = stretch.source.narrow(all);
    if (source == null) {
      return null;
    }
    return new Stretch(
        source,
        wanted.stream().mapToInt(member -> member == null ? -1 : all.indexOf(member)).toArray(),
        IntStream.range(0, tested.size())
            .mapToObj(i -> stretch.windows.get(i).on(all.indexOf(tested.get(i))))
            .toList());
  }

  @Override
  public Source where(List<Expr> conjuncts) {
    return new KeptSource(
        name,
        types,
        stretches.stream()
            .map(s -> new Stretch(s.source.where(inside(s, conjuncts)), s.columns, s.windows))
            .toList());
  }

  @Override
  public List<String> indexesFor(List<Expr> conjuncts) {
    return stretches.stream()
        .flatMap(stretch -> stretch.source.indexesFor(inside(stretch, conjuncts)).stream())
        .distinct()
        .toList();
  }

  @Override
  public int usefulKeys(int column) {
    return stretches.stream()
        .filter(stretch -> stretch.columns[column] >= 0)
        .mapToInt(stretch -> stretch.source.usefulKeys(stretch.columns[column]))
        .max()
        .orElse(0);
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    List<Split> splits = new ArrayList<>();
    for (Stretch stretch : stretches) {
      for (Split split :
          stretch.source.splits(stretch.read(columns), stretch.inner(constraints), execution)) {
        splits.add(new WindowedSplit(split, types, stretch.columns, stretch.windows));
      }
    }
    return splits;
  }

  @Override
  public TableName table() {
    return name;
  }

  @Override
  public long bytes() {
    return stretches.stream().mapToLong(each -> ((TabletSource) each.source).bytes()).sum();
  }

  @Override
  public List<DivisibleFile> divide(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    List<DivisibleFile> files = new ArrayList<>();
    for (Stretch stretch : stretches) {
      TabletSource origin = (TabletSource) stretch.source;
      for (DivisibleFile file :
          origin.divide(stretch.read(columns), stretch.inner(constraints), execution)) {
        Slicer windowed =
            (from, to) -> {
              Source slice = file.slicer().slice(from, to);
              return new KeptSource(
                  name, types, List.of(new Stretch(slice, stretch.columns, stretch.windows)));
            };
        files.add(
            new DivisibleFile(file.location(), file.splitRows(), file.leastSplits(), windowed));
      }
    }
    return files;
  }

  @Override
  public String toString() {
    return name.toString();
  }

  /** The same conjuncts over a stretch's own columns. */
  private List<Expr> inside(Stretch stretch, List<Expr> conjuncts) {
    List<Expr> columns = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      columns.add(
          stretch.columns[column] < 0
              ? Exprs.literal(null, types.get(column))
              : new Expr.ColumnRef(stretch.columns[column], types.get(column)));
    }
    return conjuncts.stream().map(conjunct -> Exprs.substitute(conjunct, columns)).toList();
  }

  /** By name, and then the hidden column. */
  private static int[] columns(ExternalTable table, ExternalTable origin) {
    ColumnNames names = new ColumnNames(origin.columns().stream().map(Column::name).toList());
    return IntStream.concat(
            table.columns().stream().mapToInt(column -> names.indexOf(column.name())),
            IntStream.of(origin.columns().size()))
        .toArray();
  }

  private static boolean isReadAlike(Origin left, Origin right) {
    return left.windows().equals(right.windows()) && left.table().equals(right.table());
  }
}
