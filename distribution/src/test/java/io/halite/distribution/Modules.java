package io.halite.distribution;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The compiled classes of the whole project, and the modules as the docs list them. */
final class Modules {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern NAME = Pattern.compile("`([^`]+)`");

  private final List<String> order;
  private final JavaClasses classes;
  private final Map<JavaClass, String> owners = new HashMap<>();

  Modules() throws IOException {
    order =
        Files.readAllLines(ROOT.resolve("docs/architecture.md")).stream()
            .dropWhile(line -> !line.startsWith("| Module |"))
            .takeWhile(line -> line.startsWith("|"))
            .flatMap(row -> NAME.matcher(row.substring(0, row.indexOf('|', 1))).results())
            .map(name -> name.group(1))
            .toList();
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    try (Stream<Path> folders = Files.walk(ROOT, 2)) {
      classes =
          new ClassFileImporter()
              // The one cycle: the generated grammar and sql.parser call each other, since a
              // statement holds queries, and the grammar's actions build their nodes.
              .withImportOption(location -> !location.contains("/parser/generated/"))
              .importPaths(
                  folders
                      .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
                      .map(module -> module.resolve("target/classes"))
                      .toList());
    }
    for (JavaClass type : classes) {
      Path file = Path.of(type.getSource().orElseThrow().getUri());
      String folder = ROOT.relativize(file).getName(0).toString();
      owners.put(type, folder.equals("connectors") ? "connectors/*" : folder);
    }
  }

  JavaClasses classes() {
    return classes;
  }

  List<String> documentedOrder() {
    return order;
  }

  /** Empty for a class of a library. */
  String of(JavaClass type) {
    return owners.getOrDefault(type.getBaseComponentType(), "");
  }
}
