package io.halite.planner.route;

import io.halite.model.DataModel;
import io.halite.planner.logical.ColumnNames;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.match.Mismatch;
import io.halite.segment.SegmentRange;
import java.util.ArrayList;
import java.util.List;

/** Says in a user's words how each block is answered, and why each other model is not used. */
public final class RoutePrinter {
  private static final int MAX_LISTED_SEGMENTS = 4;

  private RoutePrinter() {}

  public static List<String> print(List<Route> routes) {
    List<String> lines = new ArrayList<>();
    for (Route route : routes) {
      lines.add(title(route));
      Route.Choice choice = route.choice();
      if (choice != null) {
        print(choice, lines);
      } else {
        lines.add(
            route.mismatches().isEmpty()
                ? "  from the source: no model has one of these tables as its fact table"
                : "  from the source");
      }
      for (Mismatch mismatch : route.mismatches()) {
        lines.add("  not model " + mismatch.model() + ": " + mismatch.reason());
      }
    }
    return lines;
  }

  private static String title(Route route) {
    Question question = route.question();
    ColumnNames names = new ColumnNames(question.block());
    List<String> calls = Lists.map(question.calls(), call -> names.print(call.value()));
    List<String> keys = Lists.map(Output.values(question.keys()), names::print);
    if (question.kind() == Question.Kind.ROWS) {
      return "Rows" + (keys.isEmpty() ? "" : " with " + String.join(", ", keys)) + ":";
    }
    return "Aggregate"
        + (calls.isEmpty() ? "" : " " + String.join(", ", calls))
        + (keys.isEmpty() ? "" : " by " + String.join(", ", keys))
        + ":";
  }

  private static void print(Route.Choice choice, List<String> lines) {
    DataModel model = choice.match().model().model();
    for (Route.LayoutRead read : choice.reads()) {
      String dimensions =
          String.join(
              ", ", Lists.map(read.layout().dimensions(), id -> model.dimension(id).name()));
      String joined =
          read.rejoined().isEmpty() ? "" : ", joined to " + String.join(", ", read.rejoined());
      lines.add(
          "  from model "
              + model.name()
              + (read.layout().isTable() ? ", table index layout " : ", layout ")
              + read.layout().id()
              + " ("
              + dimensions
              + "): "
              + count(read.rows(), "row")
              + " in "
              + segments(read.segments())
              + joined);
    }
    if (!choice.pruned().isEmpty()) {
      lines.add("  pruned from model " + model.name() + ": " + segments(choice.pruned()));
    }
    for (Route.SourceRead read : choice.remainder()) {
      lines.add("  from the source, " + count(read.files().size(), "file") + ": " + read.reason());
    }
  }

  private static String segments(List<SegmentRange> ofRuns) {
    List<SegmentRange> ranges = ofRuns.stream().distinct().toList();
    boolean listed = ranges.size() <= MAX_LISTED_SEGMENTS && !ranges.contains(SegmentRange.ALL);
    return count(ranges.size(), "segment") + (listed ? " " + ranges : "");
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
