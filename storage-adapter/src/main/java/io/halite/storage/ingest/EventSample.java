package io.halite.storage.ingest;

import com.google.common.collect.Maps;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.storage.file.FileErrors;
import io.halite.storage.json.JsonEvents;
import io.halite.storage.scan.Inferred;
import io.halite.storage.text.Spelling;
import io.halite.table.FileFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Infers a stream's columns from its first events, as those of a JSON file would be. */
public final class EventSample {
  private static final int EVENTS = 10_000;
  private static final Duration POLL = Duration.ofMillis(50);

  private EventSample() {}

  /** The options are those that say how dates are written. */
  public static Inferred infer(Log log, Execution execution) {
    try (Workspace workspace = log.catalog().newWorkspace("sample")) {
      Path file = workspace.resolve(workspace.newTableFile("json"));
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
        if (copyObjects(log, out, execution) == 0) {
          throw ErrorCode.BAD_FILE_FORMAT.error(
              log.table().location() + " has no JSON object yet; declare the table's columns");
        }
      } catch (IOException e) {
        throw FileErrors.failed("write", file, e);
      }
      Map<String, String> options =
          Maps.filterKeys(log.table().options(), Spelling.DATE_OPTIONS::contains);
      return log.storage().infer(FileFormat.JSON, file.toString(), options, execution);
    }
  }

  private static int copyObjects(Log log, OutputStream out, Execution execution)
      throws IOException {
    int copied = 0;
    try (EventStream stream = log.open(execution);
        JsonEvents json = new JsonEvents(List.of(), Spelling.STANDARD, execution)) {
      Map<String, String> end = stream.latest();
      stream.seek(stream.earliest());
      long deadline = System.nanoTime() + log.options().timeout().toNanos();
      while (copied < EVENTS
          && !stream.reaches(stream.position(), end)
          && System.nanoTime() - deadline < 0) {
        execution.checkCancelled();
        for (Event event : stream.poll(POLL)) {
          byte[] text = event.value();
          if (text != null && json.decode(List.of(text)).rows().size() == 1) {
            out.write(text);
            out.write('\n');
            copied++;
          }
        }
      }
    }
    return copied;
  }
}
