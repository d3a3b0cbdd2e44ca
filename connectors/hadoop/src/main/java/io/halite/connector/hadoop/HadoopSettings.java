package io.halite.connector.hadoop;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * Hadoop's settings. A system property {@code halite.hadoop.<name>} comes first, then the site
 * files on the class path, then a store's defaults, and then Hadoop's.
 */
final class HadoopSettings {
  private static final String PREFIX = "halite.hadoop.";

  private HadoopSettings() {}

  static Configuration load(Map<String, String> defaults) {
    Configuration settings = new HdfsConfiguration();
    defaults.forEach(
        (name, value) -> {
          String[] sources = settings.getPropertySources(name);
          if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
            settings.set(name, value);
          }
        });
    for (String property : System.getProperties().stringPropertyNames()) {
      if (property.startsWith(PREFIX)) {
        settings.set(property.substring(PREFIX.length()), System.getProperty(property));
      }
    }
    return settings;
  }
}
