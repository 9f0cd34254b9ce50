// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.37;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

/// @title A token for trying things. Anybody can make any amount of it, so it is worth nothing.
contract TestToken is ERC20 {
    uint8 private immutable DECIMALS;

    constructor(uint8 places) ERC20("Assay test token", "TEST") {
        DECIMALS = places;
    }

    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }

    function decimals() public view override returns (uint8) {
        return DECIMALS;
    }
}
