package io.halite.catalog;

import io.halite.segment.SegmentRange;
import io.halite.table.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The folder that one job writes its data files into. Closing it removes those that no commit has
 * listed; after a crash, the next commit does.
 */
public final class Workspace implements DataFolder, AutoCloseable {
  private final Catalog catalog;
  private final Folder folder;
  private final String name;
  private final FolderLocks.Hold hold;
  private final AtomicInteger tableFiles = new AtomicInteger();

  private Workspace(Catalog catalog, Folder folder, String name, FolderLocks.Hold hold) {
    this.catalog = catalog;
    this.folder = folder;
    this.name = name;
    this.hold = hold;
  }

  static Workspace create(Catalog catalog, Folder folder, FolderLocks locks, String modelName)
      throws IOException {
    long id = new SecureRandom().nextLong() >>> (Long.SIZE - FolderLocks.WORKSPACE_BITS);
    String label = Names.slug(modelName).replaceAll("[^a-z0-9_]", "_");
    return new Workspace(
        catalog, folder, Folder.workspaceName(label, id), locks.awaitWorkspace(id));
  }

  @Override
  public String newFile(SegmentRange segment, String fileName) {
    return newFile(segment.period().toString(), fileName);
  }

  @Override
  public String newDictionaryFile(String fileName) {
    return newFile("dictionaries", fileName);
  }

  /** The path to record for a Bloom index's file, whose folder it makes. */
  public String newBloomFile(String fileName) {
    return newFile("bloom", fileName);
  }

  /** The same for a kept table's file. These lie apart from cubes, which can be built again. */
  public String newTableFile(String extension) {
    return inFolder(Folder.TABLES, name + "-" + tableFiles.getAndIncrement() + "." + extension);
  }

  private String newFile(String subfolder, String fileName) {
    return inFolder(Folder.CUBES + "/" + name + "/" + subfolder, fileName);
  }

  private String inFolder(String directory, String fileName) {
    try {
      Durable.createDirectories(resolve(directory));
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
    return directory + "/" + fileName;
  }

  @Override
  public Path resolve(String path) {
    return folder.root().resolve(path);
  }

  /** Puts finished files and their names on the disk, as they must be before a commit. */
  public void sync(List<String> paths) {
    try {
      Durable.syncAll(paths.stream().map(this::resolve).toList());
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** Closes it, and leaves what no commit has listed to a later clean-up. */
  public void release() {
    hold.close();
  }

  @Override
  public void close() {
    hold.close();
    catalog.collectGarbage();
  }
}
