package io.halite.build;

import io.halite.build.ScanSchedule.Piece;
import io.halite.storage.file.SourceFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Keeps each thread to a file of its own while there are enough. A file's rows are mostly of one
 * segment, whose groups then fill one table instead of one for each thread.
 */
final class PieceDealer {
  private final Queue<Queue<Piece>> unstarted;
  private final List<Queue<Piece>> started = new ArrayList<>();

  PieceDealer(List<Piece> pieces) {
    Map<SourceFile, Queue<Piece>> byFile = new LinkedHashMap<>();
    for (Piece piece : pieces) {
      byFile.computeIfAbsent(piece.file(), file -> new ArrayDeque<>()).add(piece);
    }
    unstarted = new ArrayDeque<>(byFile.values());
  }

  /** One thread's pieces. All the hands together may take only as many as there are. */
  Supplier<Piece> newHand() {
    return new Supplier<>() {
      private Queue<Piece> file = new ArrayDeque<>();

      @Override
      public Piece get() {
        synchronized (PieceDealer.this) {
          file = file.isEmpty() ? nextFile() : file;
          return file.remove();
        }
      }
    };
  }

  /** Once every file is taken, a thread helps with the one that has most left. */
  private Queue<Piece> nextFile() {
    started.removeIf(Queue::isEmpty);
    Queue<Piece> fresh = unstarted.poll();
    if (fresh == null) {
      return Collections.max(started, Comparator.comparingInt(Queue::size));
    }
    started.add(fresh);
    return fresh;
  }
}
