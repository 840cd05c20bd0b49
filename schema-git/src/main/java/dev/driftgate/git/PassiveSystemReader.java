package dev.driftgate.git;

import java.io.File;
import java.util.concurrent.TimeUnit;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.storage.file.UserConfigFile;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;

/**
 * Keeps JGit from running {@code git} to find the system's settings, and from measuring the file
 * system's clock, for which it writes to the repository and to the user's home. JGit takes these
 * choices only for a whole class loader, so the user's settings still load for its other callers.
 */
final class PassiveSystemReader extends SystemReader.Delegate {
  private PassiveSystemReader(SystemReader delegate) {
    super(delegate);
  }

  static synchronized void install() {
    if (!(getInstance() instanceof PassiveSystemReader)) {
      setInstance(new PassiveSystemReader(getInstance()));
    }
  }

  @Override
  public FileBasedConfig openSystemConfig(Config parent, FS fs) {
    return new FileBasedConfig(parent, new File("/etc/gitconfig"), fs);
  }

  @Override
  public FileBasedConfig openUserConfig(Config parent, FS fs) {
    File xdg = getXdgConfigDirectory(fs).resolve("git/config").toFile();
    return new UserConfigFile(parent, new File(fs.userHome(), ".gitconfig"), xdg, fs) {
      @Override
      public long getTimeUnit(
          String section, String subsection, String name, long fallback, TimeUnit unit) {
        return section.equals("filesystem") && name.equals("timestampResolution")
            ? unit.convert(FS.FileStoreAttributes.FALLBACK_TIMESTAMP_RESOLUTION)
            : super.getTimeUnit(section, subsection, name, fallback, unit);
      }
    };
  }
}
