package io.halite.planner.size;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.model.IndexEntity;
import io.halite.model.IndexPlan;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a whole build of a model would write.
 *
 * @param total of the layouts, and the bytes of the dictionaries too
 * @param basis says what the estimate rests on
 */
public record BuildEstimate(Size total, String basis, List<Layout> layouts, List<Note> notes) {
  /** An index with more of its parent's rows than this hardly spares a query any work. */
  private static final double BARELY_SMALLER = 0.85;

  /**
   * @param parent the smallest layout of another index that can answer all that this one can
   */
  public record Layout(
      LayoutEntity layout,
      IndexEntity index,
      Size size,
      @Nullable LayoutEntity parent,
      @Nullable String note) {}

  /** The model need not be committed. */
  public static BuildEstimate of(
      ResolvedModel model, SizeEstimator estimator, CatalogVersion version, Execution execution) {
    IndexPlan plan = model.model().indexPlan();
    ModelSizes sizes = estimator.of(model, version, execution).forMany(plan.indexes().size());
    List<Layout> alone =
        Parallel.map(
            execution,
            plan.layouts(),
            layout -> new Layout(layout, plan.indexOf(layout), sizes.layout(layout), null, null));
    List<Layout> ascending =
        alone.stream()
            .sorted(
                Comparator.comparingLong((Layout each) -> each.size.rows())
                    .thenComparingLong(each -> each.size.bytes()))
            .toList();
    List<Layout> layouts =
        Parallel.map(execution, alone, each -> withParent(each, ascending, sizes.flatRows()));
    long dictionaries =
        sizes.dictionaryBytes(
            plan.indexes().stream()
                .flatMap(index -> index.measures().stream())
                .collect(Collectors.toSet()));
    Size total = sum(layouts);
    return new BuildEstimate(
        new Size(total.rows(), total.bytes() + dictionaries),
        basis(sizes, layouts.size()),
        layouts,
        Lists.concat(
            new Dependencies(model.model(), sizes, layouts).notes(),
            StrayDates.of(model, estimator, version, execution)));
  }

  static Size sum(List<Layout> layouts) {
    return new Size(
        layouts.stream().mapToLong(each -> each.size.rows()).sum(),
        layouts.stream().mapToLong(each -> each.size.bytes()).sum());
  }

  private static Layout withParent(Layout child, List<Layout> ascending, long flatRows) {
    Layout parent =
        ascending.stream()
            .filter(
                other -> other.index.id() != child.index.id() && other.index.covers(child.index))
            .findFirst()
            .orElse(null);
    long above = parent == null ? flatRows : parent.size.rows();
    String note = null;
    if (!child.index.isTable() && child.size.rows() > BARELY_SMALLER * above) {
      long percent = Math.min(100, Math.round(100.0 * child.size.rows() / above));
      note =
          parent == null
              ? percent + "% of the source's rows: it aggregates almost nothing"
              : percent
                  + "% of the rows of layout "
                  + parent.layout.id()
                  + ", which could answer instead";
    }
    return new Layout(
        child.layout, child.index, child.size, parent == null ? null : parent.layout, note);
  }

  private static String basis(ModelSizes sizes, int layouts) {
    return String.format(
        Locale.ROOT,
        "%s in %s, from %s",
        Note.count(layouts, "layout"),
        Note.count(sizes.segments(), "segment"),
        sizes.sampledRows() == sizes.flatRows()
            ? "all " + Note.count(sizes.flatRows(), "row")
            : String.format(
                Locale.ROOT, "%,d of about %,d rows", sizes.sampledRows(), sizes.flatRows()));
  }
}
