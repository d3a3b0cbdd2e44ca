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
  private static final Map<Key, Slot> SLOTS = new HashMap<>();

  /** Read-only sessions have a database of their own, which never writes for anyone else. */
  record Key(Path folder, boolean readOnly) {}

  /** Its own lock guards opening, so that a slow folder delays no other. */
  private static final class Slot {
    private int users;
    private @Nullable Database database;
  }

  private OpenDatabases() {}

  /** Opens the database or joins its users. Each call needs one {@link #release}. */
  static Database acquire(Path path, boolean readOnly) {
    Key key = new Key(realFolder(path, readOnly), readOnly);
    Slot slot;
    synchronized (SLOTS) {
      slot = SLOTS.computeIfAbsent(key, absent -> new Slot());
      slot.users++;
    }
    try {
      synchronized (slot) {
        if (slot.database == null) {
          slot.database = Database.open(key);
        }
        return slot.database;
      }
    } catch (RuntimeException | Error failure) {
      release(key);
      throw failure;
    }
  }

  /** Adds a user to a database that has one. */
  static void retain(Key key) {
    synchronized (SLOTS) {
      Objects.requireNonNull(SLOTS.get(key)).users++;
    }
  }

  static void release(Key key) {
    Slot slot;
    synchronized (SLOTS) {
      slot = Objects.requireNonNull(SLOTS.get(key));
      if (--slot.users > 0) {
        return;
      }
      SLOTS.remove(key);
    }
    synchronized (slot) {
      if (slot.database != null) {
        slot.database.close();
      }
    }
  }

  private static Path realFolder(Path path, boolean readOnly) {
    try {
      if (!Files.exists(path)) {
        if (readOnly) {
          // The catalog says that there is no database.
          return path.toAbsolutePath().normalize();
        }
        Files.createDirectories(path);
      }
      return path.toRealPath();
    } catch (IOException failure) {
      throw ErrorCode.IO_ERROR.error(
          "Cannot create the database folder " + path + ": " + failure, failure);
    }
  }
}
