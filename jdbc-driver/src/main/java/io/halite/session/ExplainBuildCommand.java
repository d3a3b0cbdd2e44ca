package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;

import com.google.common.base.Ascii;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.model.ModelDefinition;
import io.halite.planner.Planner;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.size.BuildEstimate;
import io.halite.planner.size.Note;
import io.halite.planner.size.Size;
import io.halite.session.result.Result;
import io.halite.sql.statement.Statement;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** EXPLAIN BUILD MODEL gives a row for the total, then for each layout, then for each note. */
final class ExplainBuildCommand {
  static final List<Column> COLUMNS =
      List.of(
          text("kind"),
          count("layout_id"),
          text("dimensions"),
          text("measures"),
          count("row_count"),
          count("bytes"),
          count("parent_id"),
          text("note"));

  private ExplainBuildCommand() {}

  static Result run(Request request, Statement.ExplainBuild statement) {
    try (Lease lease = request.catalog().lease()) {
      CatalogVersion version = lease.version();
      // The model or the grants may have changed since they were checked.
      new Authorization(request, version).checkRights(statement.need());
      Planner planner = request.database().planner();
      ResolvedModel model =
          statement.subject() instanceof Statement.BuildModel build
              ? planner.models().resolve(version.requireModel(build.model()), version)
              : ModelResolver.resolve(
                  ModelResolver.compile(definition(request, statement.subject()), version),
                  version);
      BuildEstimate estimate =
          BuildEstimate.of(model, planner.sizes(), version, request.execution());
      return Result.of(COLUMNS, rows(model.model(), estimate));
    }
  }

  private static ModelDefinition definition(Request request, Statement create) {
    return create instanceof Statement.CreateModelFromFile file
        ? ModelCommands.read(file.path(), request.database().folder().getFileSystem())
        : ((Statement.CreateModel) create).definition();
  }

  private static List<List<@Nullable Object>> rows(DataModel model, BuildEstimate estimate) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Size total = estimate.total();
    rows.add(
        Result.row("total", null, null, null, total.rows(), total.bytes(), null, estimate.basis()));
    for (BuildEstimate.Layout each : estimate.layouts()) {
      LayoutEntity parent = each.parent();
      rows.add(
          Result.row(
              each.index().isTable() ? "table" : "aggregate",
              each.layout().id(),
              CatalogRows.names(model, each.layout().dimensions()),
              CatalogRows.measureNames(model, each.index()),
              each.size().rows(),
              each.size().bytes(),
              parent == null ? null : parent.id(),
              each.note()));
    }
    for (Note note : estimate.notes()) {
      String kind = Ascii.toLowerCase(note.kind().name());
      String subjects = String.join(", ", note.subjects());
      rows.add(
          Result.row(kind, null, subjects, null, note.rows(), note.bytes(), null, note.text()));
    }
    return rows;
  }
}
