package dev.assay.site;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test hosts of its own, in a folder of its own. */
abstract class SitesFixture {
    @TempDir
    Path folder;

    Sites sites;

    @BeforeEach
    void open() {
        sites = new Sites(folder);
    }

    @AfterEach
    void close() {
        sites.close();
    }
}
