package io.halite.session.settings;

import io.halite.cluster.Engine;
import io.halite.engine.exec.Execution;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;

/** One session's settings. The memory limit is not here, since it belongs to the database. */
public record Settings(
    boolean indexes,
    ZoneId timeZone,
    int threads,
    String schema,
    int batchSize,
    boolean historyLiterals,
    Engine engine,
    ScanSettings scans) {
  public static Settings defaults() {
    return new Settings(
        true,
        ZoneOffset.UTC,
        Runtime.getRuntime().availableProcessors(),
        TableName.DEFAULT_SCHEMA,
        Execution.DEFAULT_BATCH_SIZE,
        true,
        Engine.LOCAL,
        ScanSettings.DEFAULTS);
  }

  /** By key, as SET takes them. */
  public Map<String, String> texts() {
    Map<String, String> texts = new HashMap<>(scans.texts());
    texts.putAll(
        Map.of(
            Setting.INDEXES.key(),
            indexes ? "on" : "off",
            Setting.TIME_ZONE.key(),
            timeZone.equals(ZoneOffset.UTC) ? "UTC" : timeZone.getId(),
            Setting.THREADS.key(),
            Integer.toString(threads),
            Setting.SCHEMA.key(),
            schema,
            Setting.BATCH_SIZE.key(),
            Integer.toString(batchSize),
            Setting.HISTORY_LITERALS.key(),
            historyLiterals ? "on" : "off",
            Setting.ENGINE.key(),
            Names.fold(engine.name())));
    return texts;
  }

  public Settings withIndexes(boolean value) {
    return new Settings(
        value, timeZone, threads, schema, batchSize, historyLiterals, engine, scans);
  }

  public Settings withTimeZone(ZoneId value) {
    return new Settings(indexes, value, threads, schema, batchSize, historyLiterals, engine, scans);
  }

  public Settings withThreads(int value) {
    return new Settings(
        indexes, timeZone, value, schema, batchSize, historyLiterals, engine, scans);
  }

  public Settings withSchema(String value) {
    return new Settings(
        indexes, timeZone, threads, value, batchSize, historyLiterals, engine, scans);
  }

  public Settings withBatchSize(int value) {
    return new Settings(indexes, timeZone, threads, schema, value, historyLiterals, engine, scans);
  }

  public Settings withHistoryLiterals(boolean value) {
    return new Settings(indexes, timeZone, threads, schema, batchSize, value, engine, scans);
  }

  public Settings withEngine(Engine value) {
    return new Settings(
        indexes, timeZone, threads, schema, batchSize, historyLiterals, value, scans);
  }

  public Settings withScans(ScanSettings value) {
    return new Settings(
        indexes, timeZone, threads, schema, batchSize, historyLiterals, engine, value);
  }
}
