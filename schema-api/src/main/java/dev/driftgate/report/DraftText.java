package dev.driftgate.report;

import dev.driftgate.ManifestDraft;
import dev.driftgate.model.SchemaModel;
import java.nio.file.Path;
import java.util.Map;

/** Says what a drafted manifest reads, and what it sets aside. */
final class DraftText extends TextLayout {
  private final ManifestDraft draft;

  DraftText(ManifestDraft draft) {
    super(false);
    this.draft = draft;
  }

  String write(Path file) {
    SchemaModel model = draft.model();
    list("Stand-ins, to be set before `plan`", draft.standIns());
    list("Read, except for the statements in error", draft.partlyRead());
    list("Ignored, so a change to one is listed and not judged", draft.ignored());
    line(
        "",
        "Wrote %s for %s: %s%s, %s."
            .formatted(
                file.normalize(),
                model.platform().name(),
                count(model.objects().size(), "object"),
                model.migrations().isEmpty()
                    ? ""
                    : " from " + count(model.migrations().size(), "migration"),
                count(model.gaps().size(), "gap")));
    return out.toString();
  }

  private void list(String heading, Map<String, String> entries) {
    if (!entries.isEmpty()) {
      line("", heading);
      entries.forEach((name, value) -> line("", "  " + name + ": " + value));
      out.append('\n');
    }
  }
}
