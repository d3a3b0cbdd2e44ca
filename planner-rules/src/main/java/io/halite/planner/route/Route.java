package io.halite.planner.route;

import io.halite.engine.expr.Expr;
import io.halite.engine.plan.Source;
import io.halite.model.LayoutEntity;
import io.halite.planner.lower.Routing.Part;
import io.halite.planner.match.Mismatch;
import io.halite.planner.match.ModelMatch;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one block is answered: by the choice, or with none by the source. */
public record Route(Question question, @Nullable Choice choice, List<Mismatch> mismatches) {
  /** What a model has to say to a question. */
  sealed interface Outcome {}

  record Refusal(String reason) implements Outcome {}

  /**
   * An answer from a model.
   *
   * @param pruned the segments in which the query's filter allows no row
   * @param cost about how many rows it reads
   */
  public record Choice(
      ModelMatch match,
      List<LayoutRead> reads,
      List<SegmentRange> pruned,
      List<SourceRead> remainder,
      double cost)
      implements Outcome {
    /** Whether it only searches cubes, which is quicker than any estimate of its rows says. */
    boolean isUnbeatable() {
      return remainder.isEmpty()
          && reads.stream().allMatch(read -> read.effort.searched && !read.layout.isTable());
    }

    /** What a table index costs depends on the filters' values, unless it is searched. */
    public boolean suitsOtherValues() {
      return reads.stream().allMatch(read -> read.effort.searched || !read.layout.isTable());
    }
  }

  /**
   * What reading a layout takes.
   *
   * @param rows about how many it reads
   * @param searched a filter picks values of the first column that it is sorted by
   * @param frozen some of its runs are
   */
  public record Effort(double rows, boolean searched, boolean frozen) {}

  /**
   * One layout's files in some segments.
   *
   * @param rejoined the aliases of the lookups that are joined to the layout's rows
   */
  public record LayoutRead(
      LayoutEntity layout,
      List<SegmentRange> segments,
      long rows,
      List<String> rejoined,
      Effort effort,
      Source source,
      Part part) {}

  /** The rows of some fact files that pass the conjuncts, and why no layout gives them. */
  public record SourceRead(List<SourceFile> files, List<Expr> conjuncts, String reason) {}
}
