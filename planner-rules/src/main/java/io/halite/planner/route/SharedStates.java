package io.halite.planner.route;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.ValueIds;
import io.halite.planner.logical.Lists;
import io.halite.planner.lower.Routing.Part;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.ModelMatch;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the parts of an aggregate yield states that merge. Where one part reads a call's stored
 * form, as a bitmap is of a distinct count, the parts that read values must make that form too,
 * with the same dictionary. Values that it lacks get ids that only this query knows.
 */
final class SharedStates {
  private SharedStates() {}

  static List<Part> align(List<Part> parts, Question question, ModelMatch match, Scans scans) {
    List<Part> aligned = parts;
    for (int i = 0; i < question.calls().size() && parts.size() > 1; i++) {
      for (Part part : parts) {
        AggregateCall call = part.calls().get(i);
        if (!call.function().equals(question.calls().get(i).value().function())) {
          int position = i;
          AggregateFunction stored = withDictionary(call, match, scans);
          aligned = Lists.map(aligned, other -> withFunction(other, position, stored));
          break;
        }
      }
    }
    return aligned;
  }

  private static AggregateFunction withDictionary(
      AggregateCall rollup, ModelMatch match, Scans scans) {
    DataType type = rollup.function().dictionaryType();
    if (type == null) {
      return rollup.function();
    }
    String name = match.stored().dictionaries(rollup.arguments()).get(0);
    return rollup
        .function()
        .withDictionary(new ValueIds(type, scans.dictionary(match.model().name(), name, type)));
  }

  private static Part withFunction(Part part, int position, AggregateFunction function) {
    List<AggregateCall> calls = new ArrayList<>(part.calls());
    calls.set(position, calls.get(position).withFunction(function));
    return new Part(part.block(), part.keys(), calls);
  }
}
