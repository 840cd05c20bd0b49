package dev.driftgate.report;

import dev.driftgate.ManifestDraft;
import dev.driftgate.model.SchemaModel;
import java.nio.file.Path;

/** Says what a drafted manifest reads, and what it sets aside. */
final class DraftText extends TextLayout {
  private final ManifestDraft draft;

  DraftText(ManifestDraft draft) {
    super(false);
    this.draft = draft;
  }

  String write(Path file) {
    SchemaModel model = draft.model();
    if (!draft.standIns().isEmpty()) {
      line("", "Stand-ins, to be set before `plan`");
      draft.standIns().forEach((name, value) -> line("", "  " + name + " = " + value));
      out.append('\n');
    }
    if (!draft.ignored().isEmpty()) {
      line("", "Ignored, so a change to one is listed and not judged");
      draft.ignored().forEach((path, reason) -> line("", "  " + path + ": " + reason));
      out.append('\n');
    }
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
}
