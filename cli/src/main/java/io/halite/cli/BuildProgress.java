package io.halite.cli;

import io.halite.session.BuildListener;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar for the current stage of a build. Without a terminal it draws nothing. */
final class BuildProgress implements BuildListener, AutoCloseable {
  private static final int WIDTH = 78;
  private static final int REDRAW_MILLISECONDS = 100;

  private final Console console;
  private @Nullable ProgressBar bar;
  private boolean closed;

  BuildProgress(Console console) {
    this.console = console;
  }

  @Override
  public synchronized void progress(String model, String stage, long done, long total) {
    if (closed || !console.isTerminal()) {
      return;
    }
    String task = model + ": " + stage;
    if (bar == null || !bar.getTaskName().equals(task)) {
      erase();
      bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.UNICODE_BLOCK)
              .setUpdateIntervalMillis(REDRAW_MILLISECONDS)
              .setConsumer(new InPlace(console))
              .continuousUpdate()
              .hideEta()
              .build();
    }
    // Threads may report out of order.
    bar.maxHint(total).stepTo(Math.max(done, bar.getCurrent()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    erase();
  }

  private void erase() {
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }

  /** Leaves no line behind. */
  private static final class InPlace extends ConsoleProgressBarConsumer {
    private boolean closed;

    InPlace(Console console) {
      super(console.err(), WIDTH);
    }

    @Override
    public synchronized void accept(String rendered) {
      if (!closed) {
        super.accept(rendered);
      }
    }

    @Override
    public synchronized void close() {
      super.accept(" ".repeat(WIDTH));
      super.accept("");
      closed = true;
    }
  }
}
