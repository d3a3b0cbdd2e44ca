package io.halite.session;

import static io.halite.session.Columns.count;
import static io.halite.session.Columns.text;

import io.halite.build.BuildRequest;
import io.halite.build.BuildResult;
import io.halite.build.CubeBuilder;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.model.DataModel;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelJson;
import io.halite.planner.model.ModelResolver;
import io.halite.sql.statement.Statement.BuildModel;
import io.halite.sql.statement.Statement.DropModel;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CREATE, DROP and BUILD MODEL. */
final class ModelCommands {
  private static final List<Column> BUILD_COLUMNS =
      List.of(
          text("model"),
          count("segments_built"),
          count("segments_kept"),
          count("source_files"),
          count("source_rows"),
          count("layouts"),
          count("row_count"),
          count("bytes"),
          Columns.elapsed());

  private ModelCommands() {}

  static ModelDefinition read(String path) {
    try {
      return ModelJson.read(Path.of(path));
    } catch (InvalidPathException invalid) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The model's file is not a path: " + invalid.getReason(), invalid);
    }
  }

  static CatalogVersion create(
      CatalogVersion version, ModelDefinition definition, IfExists ifExists) {
    DataModel previous = version.model(definition.name()).orElse(null);
    if (previous != null && ifExists == IfExists.FAIL) {
      throw ErrorCode.DUPLICATE_OBJECT.error(
          "A model named "
              + Names.quote(previous.name())
              + " exists already; use CREATE OR REPLACE, or drop it");
    }
    return previous != null && ifExists == IfExists.KEEP
        ? version
        : version.withModel(ModelResolver.compile(definition, version));
  }

  static CatalogVersion drop(CatalogVersion version, DropModel statement) {
    return statement.ifExists() && version.model(statement.model()).isEmpty()
        ? version
        : version.withoutModel(version.requireModel(statement.model()).name());
  }

  static Result build(Request request, BuildModel statement) {
    String name = request.catalog().current().requireModel(statement.model()).name();
    BuildListener listener = request.session().buildListener();
    BuildResult built =
        new CubeBuilder(request.catalog(), request.database().storage())
            .build(
                new BuildRequest(
                    name, time(statement.from()), time(statement.to()), statement.force()),
                request.execution(),
                (stage, done, total) -> listener.progress(name, stage, done, total));
    return Result.of(
        BUILD_COLUMNS,
        List.of(
            Result.row(
                name,
                built.segmentsBuilt(),
                built.segmentsKept(),
                built.sourceFiles(),
                built.sourceRows(),
                built.layouts(),
                built.rows(),
                built.bytes(),
                Columns.milliseconds(System.nanoTime() - request.startNanos()))));
  }

  private static @Nullable Long time(@Nullable String text) {
    return text == null ? null : (Long) TextForms.parse(text, DataType.TIMESTAMP);
  }
}
