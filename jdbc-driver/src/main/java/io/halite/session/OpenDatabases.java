package io.halite.session;

import io.halite.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The databases that this JVM has open, by folder. It is the one piece of static state, because a
 * URL is all that two connections have in common.
 */
final class OpenDatabases {
  private static final Map<Path, Slot> SLOTS = new HashMap<>();

  /** Its own lock guards opening, so that a slow folder delays no other. */
  private static final class Slot {
    private int users;
    private @Nullable Database database;
  }

  private OpenDatabases() {}

  /** Opens the database or joins its users. Each call needs one {@link #release}. */
  static Database acquire(Path path) {
    Path folder = realFolder(path);
    Slot slot;
    synchronized (SLOTS) {
      slot = SLOTS.computeIfAbsent(folder, absent -> new Slot());
      slot.users++;
    }
    try {
      synchronized (slot) {
        if (slot.database == null) {
          slot.database = Database.open(folder);
        }
        return slot.database;
      }
    } catch (RuntimeException | Error failure) {
      release(folder);
      throw failure;
    }
  }

  /** Adds a user to a database that has one. */
  static void retain(Path folder) {
    synchronized (SLOTS) {
      Objects.requireNonNull(SLOTS.get(folder)).users++;
    }
  }

  static void release(Path folder) {
    Slot slot;
    synchronized (SLOTS) {
      slot = Objects.requireNonNull(SLOTS.get(folder));
      if (--slot.users > 0) {
        return;
      }
      SLOTS.remove(folder);
    }
    synchronized (slot) {
      if (slot.database != null) {
        slot.database.close();
      }
    }
  }

  private static Path realFolder(Path path) {
    try {
      if (!Files.exists(path)) {
        Files.createDirectories(path);
      }
      return path.toRealPath();
    } catch (IOException failure) {
      throw ErrorCode.IO_ERROR.error(
          "Cannot create the database folder " + path + ": " + failure, failure);
    }
  }
}
