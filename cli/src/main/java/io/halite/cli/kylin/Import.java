package io.halite.cli.kylin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.halite.cli.kylin.DataFinder.Place;
import io.halite.cli.kylin.Project.Kind;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.model.DataModel;
import io.halite.model.ModelDefinition;
import io.halite.model.ModelJson;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.CatalogTables;
import io.halite.segment.Granularity;
import io.halite.session.DefinitionBatch;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Adds a project's tables and models to a batch, which the caller commits or writes out. */
public final class Import {
  /** Failures that concern one table. Any other, such as a metastore's, ends the import. */
  private static final Set<ErrorCode> OF_ONE_TABLE =
      Set.of(
          ErrorCode.NOT_SUPPORTED,
          ErrorCode.UNDEFINED_SCHEMA,
          ErrorCode.UNDEFINED_TABLE,
          ErrorCode.UNDEFINED_FILE,
          ErrorCode.WRONG_OBJECT_TYPE,
          ErrorCode.DUPLICATE_COLUMN,
          ErrorCode.INVALID_DEFINITION);

  /**
   * @param models the only ones to import, with their tables; none for all
   * @param replace whether tables and models that the database has already give way
   * @param emptyTables where a table whose rows were not found gets a folder
   */
  public record Settings(
      DataFinder finder,
      List<String> models,
      Granularity segment,
      boolean replace,
      Path emptyTables) {}

  private final Project project;
  private final Settings settings;
  private final DefinitionBatch batch;
  private final Report report;
  private final Set<String> folders = new HashSet<>();
  private final Set<String> modelNames = new HashSet<>();
  private final Multiset<String> tableNames = HashMultiset.create();
  private int located;

  private Import(Project project, Settings settings, DefinitionBatch batch) {
    this.project = project;
    this.settings = settings;
    this.batch = batch;
    report = new Report(project.name());
    for (JsonNode table : project.all(Kind.TABLE)) {
      tableNames.add(Names.fold(KylinTable.identity(Json.text(table, "name")).name()));
    }
  }

  public static Report prepare(Project project, Settings settings, DefinitionBatch batch)
      throws IOException {
    Import run = new Import(project, settings, batch);
    List<JsonNode> models = run.chosenModels();
    run.addTables(models);
    models.forEach(run::addModel);
    project.damage().forEach(run.report::note);
    if (!project.all(Kind.ACL).isEmpty()) {
      run.report.note(
          "Access rules are left out. Create users, grants and row filters before you serve it.");
    }
    if (!project.all(Kind.INTERNAL_TABLE).isEmpty()) {
      run.report.note(
          "Internal tables are read from their sources. A table index can stand for one.");
    }
    return run.report;
  }

  private List<JsonNode> chosenModels() {
    List<JsonNode> all =
        project.all(Kind.MODEL).stream().sorted(Comparator.comparing(Import::alias)).toList();
    List<String> names = Lists.map(all, Import::alias);
    for (String wanted : settings.models) {
      if (names.stream().noneMatch(name -> Names.same(name, wanted))) {
        throw ErrorCode.UNDEFINED_OBJECT.error(
            "The project has no model " + Names.quote(wanted) + NearMiss.hint(wanted, names));
      }
    }
    return Lists.filter(
        all,
        model ->
            settings.models.isEmpty()
                || settings.models.stream().anyMatch(name -> Names.same(name, alias(model))));
  }

  private static String alias(JsonNode model) {
    return Json.text(model, "alias");
  }

  private void addTables(List<JsonNode> models) throws IOException {
    settings.finder.checkOptions(
        Lists.map(project.all(Kind.TABLE), json -> Json.text(json, "name")));
    Set<TableName> used = new HashSet<>();
    for (JsonNode model : models) {
      used.add(KylinTable.identity(Json.text(model, "fact_table")));
      Json.list(model, "join_tables")
          .forEach(join -> used.add(KylinTable.identity(Json.text(join, "table"))));
    }
    for (JsonNode json : project.all(Kind.TABLE)) {
      Notes notes = new Notes();
      String name = Json.text(json, "database") + "." + Json.text(json, "name");
      try {
        KylinTable table = KylinTable.of(json);
        if (settings.models.isEmpty() || used.contains(table.name())) {
          report.add("Table " + name, addTable(table, notes), notes);
        }
      } catch (HaliteException failure) {
        if (!OF_ONE_TABLE.contains(failure.code())) {
          throw failure.at("table " + name);
        }
        report.leaveOut("Table " + name, failure, notes);
      }
    }
    if (settings.finder.isGiven() && located == 0 && !folders.isEmpty()) {
      throw ErrorCode.UNDEFINED_FILE.error(
          "No table was found in "
              + settings.finder.data()
              + ". Table DB.T may be DB.T.csv, or a folder DB.T, db.db/t, db/t or t");
    }
  }

  /** Returns what became of it. */
  private String addTable(KylinTable table, Notes notes) throws IOException {
    boolean exists = batch.pending().relation(table.name()).isPresent();
    Place place =
        table.isStream() || (exists && !settings.replace)
            ? null
            : settings.finder.find(table.name(), hasNamesake(table));
    if (place == null && exists) {
      located++;
      return "exists already, and is used as it is";
    }
    if (table.isStream()) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "the import connects to no broker. Run this, and import again: CREATE SCHEMA IF NOT EXISTS %s; CREATE %s;"
              .formatted(
                  Names.quote(table.name().schema()),
                  table.streamDefinition(kafkaOf(table), notes)));
    }
    boolean isEmpty = place == null;
    if (place == null) {
      String own = Names.unique(Names.slug(table.name().toString()), folders);
      Path folder = Files.createDirectories(settings.emptyTables.resolve(own));
      place =
          settings.finder.at(table.name(), folder.toAbsolutePath().normalize().toString(), null);
      notes.add(
          table.isView()
              ? "It is a view, whose query Kylin does not keep. Put its rows there, or a view in its place."
              : "Its rows were not found. Put them there, or import again with --data or --hive, and --replace.");
    } else {
      located++;
    }
    if (batch.pending().schema(table.name().schema()).isEmpty()) {
      run("CREATE SCHEMA " + Names.quote(table.name().schema()));
    }
    // Files that know their columns are believed, so that none reads as NULL for want of a name.
    boolean declared = isEmpty || place.format().isText();
    run(create(exists) + table.definition(place, declared, notes));
    return (exists ? "replaced: " : "")
        + (isEmpty ? "empty, as " : "")
        + place.format()
        + " in "
        + place.location();
  }

  private boolean hasNamesake(KylinTable table) {
    return tableNames.count(Names.fold(table.name().name())) > 1;
  }

  private JsonNode kafkaOf(KylinTable table) {
    return project.all(Kind.KAFKA).stream()
        .filter(
            each ->
                table
                    .name()
                    .equals(new TableName(Json.text(each, "database"), Json.text(each, "name"))))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private void run(String sql) {
    batch.add(sql);
    report.addStatement(sql);
  }

  private static String create(boolean replaces) {
    return replaces ? "CREATE OR REPLACE " : "CREATE ";
  }

  private void addModel(JsonNode json) {
    Notes notes = new Notes();
    String title = "Model " + alias(json);
    DataModel existing = batch.pending().model(alias(json)).orElse(null);
    ModelDefinition definition;
    try {
      if (!modelNames.add(Names.fold(alias(json)))) {
        throw ErrorCode.DUPLICATE_OBJECT.error("another model of the project has that name");
      }
      definition =
          new ModelTranslation(project, json, batch.pending(), this::columnsOf, notes)
              .definition(settings.segment);
      batch.add(
          create(existing != null)
              + "MODEL FROM JSON "
              + TextForms.literal(ModelJson.write(definition)));
    } catch (HaliteException failure) {
      report.leaveOut(title, failure, new Notes());
      return;
    }
    DataModel model = batch.pending().requireModel(definition.name());
    boolean replaces = existing != null && !existing.definition().equals(model.definition());
    if (replaces && !settings.replace) {
      throw ErrorCode.DUPLICATE_OBJECT.error(
          "The database has a different model named %s. Nothing was imported; --replace overwrites it"
              .formatted(Names.quote(definition.name())));
    }
    report.addDefinition(create(existing != null), definition);
    String counts =
        String.join(
            ", ",
            Report.count(definition.joins().size(), "join"),
            Report.count(definition.computedColumns().size(), "computed column"),
            Report.count(definition.measures().size(), "measure"),
            Report.count(model.indexPlan().layouts().size(), "layout"));
    report.add(
        title, (replaces ? "replaced: " : existing == null ? "" : "unchanged: ") + counts, notes);
  }

  /** Of a table, or of a view that the user has made in its place. */
  private List<Column> columnsOf(TableName name) {
    if (batch.pending().relation(name).isEmpty()) {
      throw ErrorCode.UNDEFINED_TABLE.error("there is no table " + name);
    }
    return new QueryAnalyzer(new CatalogTables(batch.pending()))
        .analyze("SELECT * FROM " + name.toSql())
        .columns();
  }
}
