// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.37;

import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ECDSA} from "@openzeppelin/contracts/utils/cryptography/ECDSA.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";
import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {ReentrancyGuard} from "@openzeppelin/contracts/utils/ReentrancyGuard.sol";

/// @title Escrows and stakes in one token. Nobody administers it.
/// @notice Amounts are credits. A call states a total and never a difference, so making it twice changes nothing.
/// An owner names its job by a key of its choice, and everybody else by the owner and that key.
contract AssayEscrow is EIP712, ReentrancyGuard {
    using SafeERC20 for IERC20Metadata;

    struct Job {
        uint64 deposited;
        uint64 free;
        uint64 lockedUntil;
        bool ended;
    }

    /// @dev While it is open, `reserved - cashed` is held for the payee, and the payee's stake cannot leave.
    struct Reservation {
        uint64 reserved;
        uint64 cashed;
        bool open;
        bool slashed;
    }

    struct Stake {
        uint64 amount;
        uint64 leavesAt;
        uint64 openReservations;
    }

    uint64 public constant LEAVING_DELAY = 1 days;
    address private constant BURNED = 0x000000000000000000000000000000000000dEaD;
    bytes32 private constant CHEQUE = keccak256("Cheque(bytes32 job,address payee,uint64 total)");

    IERC20Metadata public immutable TOKEN;
    /// @notice The token's smallest units in a credit: a millionth of a token, where it can be cut so fine.
    uint256 public immutable CREDIT;
    /// @notice No event is older.
    uint256 public immutable FIRST_BLOCK;

    mapping(bytes32 job => Job) public jobs;
    mapping(bytes32 job => mapping(address payee => Reservation)) public reservations;
    mapping(address payee => mapping(address owner => Stake)) public stakes;

    event Funded(address indexed owner, bytes32 indexed key, uint64 credits);
    event Reserved(address indexed owner, bytes32 indexed key, address indexed payee, uint64 credits);
    event Cashed(address indexed owner, bytes32 indexed key, address indexed payee, uint64 credits);
    event Released(address indexed owner, bytes32 indexed key, address indexed payee, uint64 credits);
    event Slashed(address indexed owner, bytes32 indexed key, address indexed payee, uint64 credits);
    event Ended(address indexed owner, bytes32 indexed key, uint64 credits);
    event Staked(address indexed owner, address indexed payee, uint64 credits);
    event Withdrawn(address indexed owner, address indexed payee, uint64 credits);

    error JobHasEnded();
    error NotCovered();
    error NotSignedByOwner();
    error NothingToCash();
    error StillLocked();
    error StakeIsHeld();
    error TokenTakesAFee();

    constructor(IERC20Metadata token) EIP712("Assay", "1") {
        TOKEN = token;
        CREDIT = 10 ** Math.saturatingSub(token.decimals(), 6);
        FIRST_BLOCK = block.number;
    }

    /// @notice Brings the job's deposits up to a total, and its lock up to a time.
    function fund(bytes32 key, uint64 total, uint64 lockedUntil) external nonReentrant {
        Job storage job = _lock(key, lockedUntil);
        if (total > job.deposited) {
            uint64 more = total - job.deposited;
            job.deposited = total;
            job.free += more;
            emit Funded(msg.sender, key, more);
            _take(more);
        }
    }

    /// @notice Brings each payee's reservation up to a total, which counts what it has cashed, and the lock up to a time.
    function reserve(
        bytes32 key,
        address[] calldata payees,
        uint64[] calldata totals,
        uint64 lockedUntil
    ) external nonReentrant {
        Job storage job = _lock(key, lockedUntil);
        for (uint256 index = 0; index < payees.length; ++index) {
            Reservation storage reservation = reservations[jobId(msg.sender, key)][payees[index]];
            if (totals[index] > reservation.reserved) {
                uint64 more = totals[index] - reservation.reserved;
                require(more <= job.free, NotCovered());
                job.free -= more;
                reservation.reserved = totals[index];
                if (!reservation.open) {
                    reservation.open = true;
                    ++stakes[payees[index]][msg.sender].openReservations;
                }
                emit Reserved(msg.sender, key, payees[index], more);
            }
        }
    }

    /// @notice Burns up to so much of what the payee has staked with the caller, once for each job.
    function slash(bytes32 key, address payee, uint64 credits) external nonReentrant {
        bytes32 id = jobId(msg.sender, key);
        require(!jobs[id].ended, JobHasEnded());
        if (!reservations[id][payee].slashed) {
            reservations[id][payee].slashed = true;
            Stake storage staked = stakes[payee][msg.sender];
            uint64 burned = uint64(Math.min(credits, staked.amount));
            staked.amount -= burned;
            emit Slashed(msg.sender, key, payee, burned);
            _send(BURNED, burned);
        }
    }

    /// @notice Ends the job, and returns what is not reserved. Every cheque stays good.
    function end(bytes32 key) external nonReentrant {
        Job storage job = jobs[jobId(msg.sender, key)];
        if (!job.ended) {
            uint64 refund = job.free;
            job.ended = true;
            job.free = 0;
            emit Ended(msg.sender, key, refund);
            _send(msg.sender, refund);
        }
    }

    /// @notice Pays the caller what its cheque adds to the earlier ones, as far as its reservation goes.
    function cash(address owner, bytes32 key, uint64 total, bytes calldata signature) external nonReentrant {
        bytes32 id = jobId(owner, key);
        bytes32 cheque = _hashTypedDataV4(keccak256(abi.encode(CHEQUE, id, msg.sender, total)));
        require(ECDSA.recoverCalldata(cheque, signature) == owner, NotSignedByOwner());
        Reservation storage reservation = reservations[id][msg.sender];
        uint64 due = uint64(Math.saturatingSub(Math.min(total, reservation.reserved), reservation.cashed));
        require(due > 0, NothingToCash());
        reservation.cashed += due;
        emit Cashed(owner, key, msg.sender, due);
        _send(msg.sender, due);
    }

    /// @notice Gives up what is left of a reservation. Its payee may once the job has ended, and after the lock its owner too.
    function release(address owner, bytes32 key, address payee) external nonReentrant {
        bytes32 id = jobId(owner, key);
        Job storage job = jobs[id];
        bool lapsed = block.timestamp > job.lockedUntil;
        require((msg.sender == payee && (job.ended || lapsed)) || (msg.sender == owner && lapsed), StillLocked());
        Reservation storage reservation = reservations[id][payee];
        if (reservation.open) {
            uint64 rest = reservation.reserved - reservation.cashed;
            reservation.reserved = reservation.cashed;
            reservation.open = false;
            --stakes[payee][owner].openReservations;
            emit Released(owner, key, payee, rest);
            if (job.ended) {
                _send(owner, rest);
            } else {
                job.free += rest;
            }
        }
    }

    /// @notice Brings the caller's stake with this owner up to a total, and takes back any notice to leave.
    function stake(address owner, uint64 total) external nonReentrant {
        Stake storage staked = stakes[msg.sender][owner];
        staked.leavesAt = 0;
        if (total > staked.amount) {
            uint64 more = total - staked.amount;
            staked.amount = total;
            emit Staked(owner, msg.sender, more);
            _take(more);
        }
    }

    /// @notice Gives notice. Until the stake is withdrawn, it can still be slashed.
    function leave(address owner) external nonReentrant {
        Stake storage staked = stakes[msg.sender][owner];
        if (staked.leavesAt == 0) {
            staked.leavesAt = uint64(block.timestamp) + LEAVING_DELAY;
        }
    }

    /// @notice Returns the caller's stake, once its notice has run out and no job of that owner holds it.
    function withdraw(address owner) external nonReentrant {
        Stake storage staked = stakes[msg.sender][owner];
        require(staked.leavesAt != 0 && block.timestamp > staked.leavesAt, StillLocked());
        require(staked.openReservations == 0, StakeIsHeld());
        uint64 amount = staked.amount;
        staked.amount = 0;
        emit Withdrawn(owner, msg.sender, amount);
        _send(msg.sender, amount);
    }

    function jobId(address owner, bytes32 key) public pure returns (bytes32) {
        return keccak256(abi.encode(owner, key));
    }

    function _lock(bytes32 key, uint64 lockedUntil) private returns (Job storage job) {
        job = jobs[jobId(msg.sender, key)];
        require(!job.ended, JobHasEnded());
        job.lockedUntil = uint64(Math.max(job.lockedUntil, lockedUntil));
    }

    function _take(uint64 credits) private {
        uint256 expected = TOKEN.balanceOf(address(this)) + credits * CREDIT;
        TOKEN.safeTransferFrom(msg.sender, address(this), credits * CREDIT);
        require(TOKEN.balanceOf(address(this)) == expected, TokenTakesAFee());
    }

    function _send(address to, uint64 credits) private {
        if (credits > 0) {
            TOKEN.safeTransfer(to, credits * CREDIT);
        }
    }
}
