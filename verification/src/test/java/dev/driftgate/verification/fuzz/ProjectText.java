package dev.driftgate.verification.fuzz;

import static dev.driftgate.verification.fuzz.SqlTargets.THEN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A project's files as one text: each file's path, a line break and its content. */
record ProjectText(ImmutableSortedMap<String, String> files) {
  private static final Pattern PATH = Pattern.compile("(?:\\w[\\w. -]*+/){0,5}\\w[\\w. -]*+");

  /** A part that does not start with a plain relative path is left out. */
  static ProjectText parse(String text) {
    Map<String, String> files = new TreeMap<>();
    for (String part : Splitter.on(THEN).split(text)) {
      List<String> file = Splitter.on('\n').limit(2).splitToList(part);
      String path = file.get(0);
      if (file.size() == 2
          && PATH.matcher(path).matches()
          && files.keySet().stream()
              .noneMatch(other -> other.startsWith(path + "/") || path.startsWith(other + "/"))) {
        files.put(path, file.get(1));
      }
    }
    return of(files);
  }

  static ProjectText of(Map<String, String> files) {
    return new ProjectText(ImmutableSortedMap.copyOf(files));
  }

  ProjectText with(String path, String content) {
    Map<String, String> edited = new TreeMap<>(files);
    edited.put(path, content);
    return of(edited);
  }

  Path writeTo(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.write(path, file.getValue().getBytes(UTF_8));
    }
    return folder;
  }

  @Override
  public String toString() {
    return files.entrySet().stream()
        .map(file -> file.getKey() + "\n" + file.getValue())
        .collect(joining(String.valueOf(THEN)));
  }
}
