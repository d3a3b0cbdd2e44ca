package io.halite.storage.file;

import com.google.common.base.Ascii;
import io.halite.table.FileFormat;
import java.util.Set;

/** What a file's name says of its content. */
public final class FileNames {
  /** What people keep in a folder beside data. Data files themselves may have any name. */
  private static final Set<String> KNOWN =
      Set.of("parquet", "csv", "json", "orc", "md", "crc", "sql", "py", "sh", "pdf", "xlsx");

  private FileNames() {}

  /** {@code .gz}, {@code .zst} or nothing. */
  public static String compression(String name) {
    String lower = Ascii.toLowerCase(name);
    return lower.endsWith(".gz") ? ".gz" : lower.endsWith(".zst") ? ".zst" : "";
  }

  /** In lower case, before any compression's, and {@code json} for its other spellings. */
  public static String extension(String name) {
    String plain = name.substring(0, name.length() - compression(name).length());
    String extension = Ascii.toLowerCase(com.google.common.io.Files.getFileExtension(plain));
    return extension.equals("jsonl") || extension.equals("ndjson") ? "json" : extension;
  }

  /** Whether a table skips a file or folder of this name. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && name.indexOf('=') < 0);
  }

  /** Whether a file in a table's folder is surely not of its format. */
  public static boolean isForeign(String name, FileFormat format) {
    String extension = extension(name);
    return KNOWN.contains(extension) && !Ascii.equalsIgnoreCase(extension, format.name());
  }
}
