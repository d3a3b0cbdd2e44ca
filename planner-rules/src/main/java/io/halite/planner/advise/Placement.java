package io.halite.planner.advise;

import io.halite.planner.logical.Lists;
import io.halite.planner.match.JoinMatch;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.route.Coverage;
import io.halite.segment.Run;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Some shapes, and the model that is to serve them.
 *
 * @param isNew the model was inferred, and is in no version of the catalog
 */
record Placement(ResolvedModel model, boolean isNew, List<Shape> shapes) {
  private record Family(TableName fact, Set<String> lossyJoins) {}

  /**
   * Gives each shape to a model that has its joins, or else to a new one. Shapes of one fact table
   * share a new model unless they differ in a join that drops or repeats rows.
   *
   * @param measures whether to read the data to find those, or to take any join for one
   */
  static List<Placement> of(
      List<Shape> shapes, Site site, boolean measures, BiConsumer<List<Shape>, String> failed) {
    Map<String, Placement> present = new LinkedHashMap<>();
    Map<TableName, List<Shape>> homeless = new LinkedHashMap<>();
    List<ResolvedModel> models =
        Lists.filter(
            site.planner.models().usable(site.version), model -> site.mayExtend(model.model()));
    for (Shape shape : shapes) {
      ResolvedModel model = home(shape, models, site);
      if (model == null) {
        homeless.computeIfAbsent(shape.star.fact().name(), absent -> new ArrayList<>()).add(shape);
      } else {
        present
            .computeIfAbsent(
                model.name(), absent -> new Placement(model, /* isNew= */ false, new ArrayList<>()))
            .shapes
            .add(shape);
      }
    }
    Map<Family, List<Shape>> families = new LinkedHashMap<>();
    JoinProbe probe = measures ? new JoinProbe(site) : null;
    homeless.forEach(
        (fact, same) -> {
          Set<String> universal = joins(same.get(0));
          same.forEach(shape -> universal.retainAll(joins(shape)));
          for (Shape shape : same) {
            site.attempt(
                () ->
                    families
                        .computeIfAbsent(
                            new Family(fact, lossyJoins(shape, universal, probe)),
                            absent -> new ArrayList<>())
                        .add(shape),
                reason -> failed.accept(List.of(shape), reason));
          }
        });
    List<Placement> placements = new ArrayList<>(present.values());
    Set<String> names = new HashSet<>();
    site.version.models().forEach(model -> names.add(Names.fold(model.name())));
    List<List<Shape>> largestFirst = new ArrayList<>(families.values());
    largestFirst.sort(Comparator.comparingInt(family -> -family.size()));
    for (List<Shape> family : largestFirst) {
      site.attempt(
          () ->
              placements.add(
                  new Placement(InferredModel.of(family, names, site), /* isNew= */ true, family)),
          reason -> failed.accept(family, reason));
    }
    return placements;
  }

  private static Set<String> joins(Shape shape) {
    return new HashSet<>(Lists.map(shape.star.links(), Placement::join));
  }

  private static String join(Star.Link link) {
    return link.key() + link.input().kind();
  }

  private static Set<String> lossyJoins(
      Shape shape, Set<String> universal, @Nullable JoinProbe probe) {
    Set<String> lossy = new HashSet<>();
    for (Star.Link link : shape.star.links()) {
      if (!universal.contains(join(link)) && (probe == null || !probe.isLossless(shape, link))) {
        lossy.add(join(link));
      }
    }
    return lossy;
  }

  /** The model that answers it now, or else the one with the fewest joins that could. */
  private static @Nullable ResolvedModel home(Shape shape, List<ResolvedModel> models, Site site) {
    String answering = shape.current == null ? null : shape.current.match().model().name();
    return models.stream()
        .filter(
            model ->
                model.fact().table().name().equals(shape.star.fact().name())
                    && fits(shape, model, site))
        .min(
            Comparator.<ResolvedModel, Boolean>comparing(model -> !model.name().equals(answering))
                .thenComparingInt(model -> model.flat().lookups().size()))
        .orElse(null);
  }

  private static boolean fits(Shape shape, ResolvedModel model, Site site) {
    ModelMatch match = shape.in(model);
    if (match == null
        || !shape.star.links().stream().allMatch(link -> match.joins().has(link.input()))
        || !Coverage.hasRowsOf(match, shape.question, shape.bind)) {
      return false;
    }
    // A model over a view has no names for the columns that the view leaves out.
    if (model.model().definition().relations().stream()
            .anyMatch(name -> site.version.view(name).isPresent())
        && shape.current == null) {
      return false;
    }
    List<Run> runs =
        site.version.dataflow(model.name()).segments().stream()
            .flatMap(segment -> segment.runs().stream())
            .filter(run -> run.fingerprint().equals(model.fingerprint()))
            .toList();
    for (int i = 0; i < match.joins().lookups().size(); i++) {
      JoinMatch.Lookup use = match.joins().lookups().get(i);
      for (Run run : runs) {
        Run.Lookup measured = run.joins().get(i);
        if ((measured.multiplied() && use.input() == null)
            || (measured.unmatched() && use.needsAllMatched())) {
          return false;
        }
      }
    }
    return true;
  }
}
