package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.session.result.Result;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a statement's plan, counts and errors could tell its user of things that they may not see.
 */
enum Secrecy {
  NONE,
  /** A model that may answer it has other tables, or hidden rows or columns of them. */
  MODELS,
  /** It reads hidden rows or columns, which an error in a file could quote. */
  VALUES;

  /** Their messages are about the statement or the session alone. */
  private static final Set<ErrorCode> TOLD =
      EnumSet.of(
          ErrorCode.CANCELLED,
          ErrorCode.CONNECTION_CLOSED,
          ErrorCode.DIVISION_BY_ZERO,
          ErrorCode.INVALID_AUTHORIZATION,
          ErrorCode.PERMISSION_DENIED,
          ErrorCode.READ_ONLY,
          ErrorCode.SYNTAX_ERROR,
          ErrorCode.TOO_MANY_ROWS,
          ErrorCode.UNDEFINED_PARAMETER);

  /** That of a query over these tables and views. */
  static Secrecy of(Set<TableName> tables, CatalogVersion version, Privileges privileges) {
    if (privileges.isAdmin()) {
      return NONE;
    }
    if (!tables.stream()
        .allMatch(
            table -> SystemTable.ownsSchema(table.schema()) || privileges.readsWhole(table))) {
      return VALUES;
    }
    boolean hidesModel =
        version.models().stream()
            .anyMatch(model -> privileges.reaches(model, tables) && !privileges.readsWhole(model));
    return hidesModel ? MODELS : NONE;
  }

  /** Runs a statement, withholding the messages that might tell, also of its later batches. */
  Result run(Supplier<Result> statement) {
    if (this == NONE) {
      return statement.get();
    }
    Result result = call(statement);
    return result.through(
        new Cursor<>() {
          @Override
          public @Nullable Batch next() {
            return call(result.batches()::next);
          }

          @Override
          public void close() {
            result.close();
          }
        });
  }

  private <T extends @Nullable Object> T call(Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException | Error failure) {
      ErrorCode code = Failures.explain(failure).code();
      if (TOLD.contains(code) || (this == MODELS && code.sqlState().startsWith("22"))) {
        throw failure;
      }
      // With no cause, which a driver would print.
      throw code.error(
          "The statement failed ("
              + Names.fold(code.name()).replace('_', ' ')
              + "). The details are withheld, since they may quote what you have not been"
              + " granted; an admin who runs it sees them");
    }
  }
}
