package dev.assay.cli.cluster;

import dev.assay.cli.terminal.CommandException;
import dev.assay.store.BlobStore;
import dev.assay.workflow.message.Text;

/** Opens a store by its location: the URL of a Kubo node's RPC API, or a folder. */
final class Stores {
    static final String VARIABLE = "ASSAY_STORE";

    private Stores() {}

    static String defaultLocation(Home home) {
        return home.root().resolve("store").toString();
    }

    static BlobStore open(String location) {
        try {
            return BlobStore.open(location);
        } catch (IllegalArgumentException e) {
            throw CommandException.badInput(VARIABLE + " must be a folder or a URL such as http://127.0.0.1:5001, not '"
                    + Text.harmless(location) + "'.");
        }
    }
}
