package io.halite.sql.statement;

import io.halite.access.Need;
import io.halite.access.Right;
import io.halite.access.Target;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelEdit;
import io.halite.segment.SegmentChoice;
import io.halite.table.FileFormat;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One statement. It has been checked for syntax alone: no name in it has been looked up. */
public sealed interface Statement {
  /** It has no default, so that no kind of statement is open to everyone by oversight. */
  Need need();

  /** What CREATE does when the name is taken. */
  enum IfExists {
    FAIL,
    /** OR REPLACE. */
    REPLACE,
    /** IF NOT EXISTS. */
    KEEP
  }

  /** The two kinds of thing that a {@link TableName} names. */
  enum RelationKind {
    TABLE,
    VIEW
  }

  /** What SHOW lists. */
  enum Listing {
    TABLES,
    SCHEMAS,
    MODELS,
    INDEXES,
    USERS,
    GROUPS,
    GRANTS,
    FILTERS
  }

  /**
   * A query. Analysis works on a copy of the tree, so it can be analyzed many times.
   *
   * @param parameterCount how many times {@code ?} occurs
   */
  record Query(SqlNode node, int parameterCount) implements Statement {
    @Override
    public Need need() {
      return Need.NOTHING;
    }
  }

  record Explain(Query query, boolean analyze) implements Statement {
    @Override
    public Need need() {
      return Need.NOTHING;
    }
  }

  /**
   * EXPLAIN BUILD MODEL. It tells of all the rows, whatever a user's filters.
   *
   * @param subject a BUILD MODEL, or the CREATE MODEL of one that is not to be committed
   */
  record ExplainBuild(Statement subject) implements Statement {
    @Override
    public Need need() {
      return subject instanceof BuildModel build
          ? new Need.WholeModel(build.model())
          : subject.need();
    }
  }

  /**
   * ADVISE, for one query, or else for those in a file, or else for those in the history.
   *
   * @param budget a size as written
   */
  record Advise(
      @Nullable String file, @Nullable Query query, @Nullable String budget, boolean apply)
      implements Statement {
    @Override
    public Need need() {
      return file != null ? new Need.File(file) : apply ? Need.ADMIN : Need.NOTHING;
    }
  }

  record VerifyQuery(Query query) implements Statement {
    @Override
    public Need need() {
      return Need.NOTHING;
    }
  }

  record VerifyModel(String model) implements Statement {
    @Override
    public Need need() {
      return new Need.WholeModel(model);
    }
  }

  record CreateSchema(String name, IfExists ifExists) implements Statement {
    @Override
    public Need need() {
      return Need.ADMIN;
    }
  }

  /** CREATE SCHEMA … FROM HIVE. */
  record CreateHiveSchema(String name, IfExists ifExists, String address) implements Statement {
    @Override
    public Need need() {
      return Need.ADMIN;
    }
  }

  record RefreshSchema(String name) implements Statement {
    @Override
    public Need need() {
      return Need.ADMIN;
    }
  }

  record DropSchema(String name, boolean ifExists, boolean cascade) implements Statement {
    @Override
    public Need need() {
      return Need.ADMIN;
    }
  }

  /**
   * CREATE EXTERNAL TABLE.
   *
   * @param columns empty if they are to be inferred
   * @param options by lower-case name
   */
  record CreateTable(
      TableName name,
      IfExists ifExists,
      List<Column> columns,
      FileFormat format,
      String location,
      Map<String, String> options)
      implements Statement {
    @Override
    public Need need() {
      return format.isStream() ? Need.ADMIN : new Need.Location(format, location);
    }
  }

  /**
   * CREATE VIEW.
   *
   * @param sql the query as the user wrote it, wrapped in a SELECT if the view names its columns
   */
  record CreateView(TableName name, IfExists ifExists, String sql) implements Statement {
    @Override
    public Need need() {
      return new Need.WithDependents(Target.ofSchema(name.schema()), name);
    }
  }

  /** The short form of CREATE MODEL. */
  record CreateModel(ModelDefinition definition, IfExists ifExists) implements Statement {
    @Override
    public Need need() {
      return new Need.NewModel(definition);
    }
  }

  record CreateModelFromFile(String path, IfExists ifExists) implements Statement {
    @Override
    public Need need() {
      return new Need.File(path);
    }
  }

  /** With {@code purge}, a stream's log is deleted too. */
  record DropRelation(
      RelationKind kind, TableName name, boolean ifExists, boolean cascade, boolean purge)
      implements Statement {
    @Override
    public Need need() {
      return new Need.WithDependents(Target.ofTable(name), name);
    }
  }

  record AlterModel(String model, List<ModelEdit> edits) implements Statement {
    @Override
    public Need need() {
      return new Need.EditedModel(model);
    }
  }

  record DropModel(String model, boolean ifExists) implements Statement {
    @Override
    public Need need() {
      return Need.onModel(Right.ADMIN, model);
    }
  }

  /** A CREATE OR REPLACE, an ALTER MODEL or a DROP with FORCE, which may lose frozen rows. */
  record Forced(Statement edit) implements Statement {
    @Override
    public Need need() {
      return edit.need();
    }
  }

  /**
   * FROM and TO.
   *
   * @param from the text of a date or timestamp, or null for no bound
   * @param to likewise, and exclusive
   */
  record TimeRange(@Nullable String from, @Nullable String to, SegmentChoice only) {}

  record BuildModel(String model, TimeRange range, boolean force, boolean async)
      implements Statement {
    @Override
    public Need need() {
      return Need.onModel(Right.BUILD, model);
    }
  }

  record MergeSegments(String model, TimeRange range, boolean async) implements Statement {
    @Override
    public Need need() {
      return Need.onModel(Right.BUILD, model);
    }
  }

  /** The word before SEGMENTS. */
  enum SegmentChange {
    DROP,
    FREEZE,
    THAW
  }

  record ChangeSegments(SegmentChange change, String model, TimeRange range, boolean force)
      implements Statement {
    @Override
    public Need need() {
      return Need.onModel(Right.ADMIN, model);
    }
  }

  /**
   * CREATE INDEX.
   *
   * @param column a column's name, and then those of any fields that lead to a leaf
   */
  record CreateIndex(
      String name,
      IfExists ifExists,
      TableName table,
      List<String> column,
      double fpp,
      boolean advised)
      implements Statement {
    @Override
    public Need need() {
      return Need.onTable(Right.ADMIN, table);
    }
  }

  record BuildIndex(String name) implements Statement {
    @Override
    public Need need() {
      return new Need.OnIndex(Right.BUILD, name);
    }
  }

  record DropIndex(String name, boolean ifExists) implements Statement {
    @Override
    public Need need() {
      return new Need.OnIndex(Right.ADMIN, name);
    }
  }

  record CancelJob(long id) implements Statement {
    @Override
    public Need need() {
      return new Need.OnJob(id);
    }
  }

  record RetryJob(long id, boolean async) implements Statement {
    @Override
    public Need need() {
      return new Need.OnJob(id);
    }
  }

  /** With {@code force}, a snapshot is fetched whole, and a stream goes on past lost events. */
  record RefreshTable(TableName name, boolean force) implements Statement {
    @Override
    public Need need() {
      return Need.onTable(force ? Right.ADMIN : Right.BUILD, name);
    }
  }

  /**
   * COPY TO.
   *
   * @param sql the query's text
   * @param options by lower-case name; one with no value is {@code true}
   */
  record Copy(
      Query query, String sql, String target, Map<String, String> options, List<String> partitionBy)
      implements Statement {
    @Override
    public Need need() {
      return new Need.File(target);
    }
  }

  record Backup(String folder) implements Statement {
    @Override
    public Need need() {
      return new Need.File(folder);
    }
  }

  /**
   * SET. SET TIME ZONE has the name {@code time_zone}.
   *
   * @param name in lower case
   * @param value a string's content, or a word or number as written; null for DEFAULT
   */
  record SetOption(String name, @Nullable String value) implements Statement {
    @Override
    public Need need() {
      return Need.NOTHING;
    }
  }

  record Show(Listing listing) implements Statement {
    @Override
    public Need need() {
      return Need.NOTHING;
    }
  }

  record ShowCreateModel(String model) implements Statement {
    @Override
    public Need need() {
      return new Need.WholeModel(model);
    }
  }

  record ShowCreateRelation(RelationKind kind, TableName name) implements Statement {
    @Override
    public Need need() {
      return kind == RelationKind.VIEW ? Need.onTable(Right.ADMIN, name) : Need.ADMIN;
    }
  }

  record Describe(TableName name) implements Statement {
    @Override
    public Need need() {
      return Need.NOTHING;
    }
  }

  record ChangeAccess(AccessChange change) implements Statement {
    @Override
    public Need need() {
      return change.need();
    }
  }
}
