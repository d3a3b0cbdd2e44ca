package io.halite.storage.ingest;

import io.halite.model.Span;
import io.halite.storage.kept.Meeting;
import io.halite.storage.scan.Options;
import io.halite.storage.text.Spelling;
import io.halite.table.ExternalTable;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a stream's table.
 *
 * @param startsAtEnd whether the events from before the table was created are left out
 * @param paused whether it ingests only on REFRESH TABLE
 * @param configPrefix of the environment variables that configure the client
 */
public record StreamOptions(
    boolean startsAtEnd,
    boolean paused,
    @Nullable Span retention,
    Duration timeout,
    @Nullable String configPrefix,
    Spelling spelling) {
  private static final List<String> NAMES =
      Stream.of(
              List.of("start", "paused", "retention", "timeout", "config_env"),
              Meeting.OPTIONS,
              Spelling.DATE_OPTIONS)
          .flatMap(List::stream)
          .toList();

  /** Refuses an unknown option or a bad value. */
  public static StreamOptions of(ExternalTable table) {
    Options options = new Options(table.format().name(), table.options(), NAMES);
    return new StreamOptions(
        options.choice("start", "earliest", "latest").equals("latest"),
        options.flag("paused", false),
        options.has("retention") ? options.span("retention", "") : null,
        options.timeout(),
        options.has("config_env") ? options.text("config_env", "") : null,
        new Spelling(options));
  }
}
