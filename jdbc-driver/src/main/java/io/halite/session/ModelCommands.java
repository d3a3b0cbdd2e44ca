package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.model.DataModel;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelEditor;
import io.halite.model.ModelJson;
import io.halite.planner.model.ModelResolver;
import io.halite.sql.statement.Statement;
import io.halite.sql.statement.Statement.DropModel;
import io.halite.sql.statement.Statement.IfExists;
import io.halite.table.Names;
import java.nio.file.FileSystem;
import java.nio.file.InvalidPathException;

/** CREATE, ALTER and DROP MODEL. */
final class ModelCommands {
  private ModelCommands() {}

  static ModelDefinition read(String path, FileSystem files) {
    try {
      return ModelJson.read(files.getPath(path));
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
        : store(version, ModelResolver.compile(definition, version));
  }

  static CatalogVersion alter(CatalogVersion version, Statement.AlterModel statement) {
    DataModel model = version.requireModel(statement.model());
    return store(
        version,
        ModelEditor.edit(model, statement.edits(), ModelResolver.of(model.definition(), version)));
  }

  private static CatalogVersion store(CatalogVersion version, DataModel model) {
    ModelJson.checkStorable(model.definition());
    return version.withModel(model);
  }

  static CatalogVersion drop(CatalogVersion version, DropModel statement) {
    return statement.ifExists() && version.model(statement.model()).isEmpty()
        ? version
        : version.withoutModel(version.requireModel(statement.model()).name());
  }
}
