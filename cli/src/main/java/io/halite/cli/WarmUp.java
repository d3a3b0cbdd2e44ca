package io.halite.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import io.halite.planner.translate.RelTranslator;
import io.halite.sql.TableLookup;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;

/**
 * Initializes Calcite on another core, by planning a query, while the main thread reads the command
 * line and the catalog.
 */
final class WarmUp implements Runnable, TableLookup {
  private static final Thread THREAD = new Thread(new WarmUp(), "halite-warm-up");

  private WarmUp() {}

  static void start() {
    THREAD.setDaemon(true);
    THREAD.start();
  }

  /** Calcite's classes need each other to initialize, so two threads could deadlock in them. */
  static void await() {
    Uninterruptibles.joinUninterruptibly(THREAD);
  }

  @Override
  public void run() {
    String query =
        "SELECT name, SUM(a.n) FROM a JOIN (SELECT n FROM b) b ON a.n = b.n"
            + " WHERE name <> 'x' GROUP BY name ORDER BY name";
    new RelTranslator(ZoneOffset.UTC).translate(new QueryAnalyzer(this).analyze(query).rel());
  }

  @Override
  public Entry find(TableName name) {
    return new Table(
        name, List.of(new Column("n", DataType.INTEGER), new Column("name", DataType.VARCHAR)));
  }

  @Override
  public Collection<TableName> names() {
    return List.of();
  }
}
